import { Stack, Textarea, TextInput } from "@mantine/core";
import { run } from "@shared/api";
import { Form, type Values } from "@shared/form";
import { graphql } from "@shared/generated";
import type { ProfileFragment } from "@shared/generated/graphql";
import { t } from "@shared/i18n";
import { notify } from "@shared/notice";
import { PhotoPicker, useUploads } from "@shared/PhotoPicker";
import { Heading, Loaded, useScreen } from "@shared/screen";
import { useState } from "react";

graphql(`fragment Profile on User { ...Person bio city }`);
const PROFILE = graphql(`query ProfilePage { viewer { id user { ...Profile } } }`);
const UPDATE = graphql(`
  mutation UpdateProfile($input: UpdateProfileInput!) {
    result: updateProfile(input: $input) { viewer { id user { ...Profile } } userErrors { ...Refusal } }
  }
`);

function ProfileForm({ user }: { user: ProfileFragment }) {
  const [urls, setUrls] = useState(user.avatarUrl ? [user.avatarUrl] : []);
  const uploads = useUploads(setUrls);
  async function save({ text, optional }: Values): Promise<void> {
    await run(UPDATE, {
      input: { nickname: text("nickname"), bio: optional("bio"), city: optional("city"), avatarUrl: urls[0] ?? null },
    });
    notify(t("Your changes have been saved."));
  }
  return (
    <Form submit={t("Save")} onSubmit={save} isDisabled={uploads.isBusy}>
      <PhotoPicker label={t("Your picture")} urls={urls} setUrls={setUrls} uploads={uploads} most={1} />
      <TextInput name="nickname" label={t("Nickname")} defaultValue={user.nickname} required />
      <TextInput name="city" label={t("City")} defaultValue={user.city ?? ""} />
      <Textarea name="bio" label={t("About you")} rows={3} defaultValue={user.bio ?? ""} />
    </Form>
  );
}

export default function Profile() {
  const screen = useScreen(PROFILE, {});
  return (
    <Stack className="narrow">
      <Heading>{t("Edit profile")}</Heading>
      <Loaded screen={screen}>{({ viewer }) => viewer && <ProfileForm user={viewer.user} />}</Loaded>
    </Stack>
  );
}
