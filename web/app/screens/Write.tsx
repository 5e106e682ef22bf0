import { CloseButton, Group, Input, Rating, Stack, Text, Textarea, TextInput } from "@mantine/core";
import { newKey, run, unchangedPlaces } from "@shared/api";
import { Spread } from "@shared/bits";
import { Dialog } from "@shared/Dialog";
import { Complaint } from "@shared/errors";
import { Form } from "@shared/form";
import { graphql } from "@shared/generated";
import type { WriteQuery } from "@shared/generated/graphql";
import { t } from "@shared/i18n";
import { PhotoPicker, useUploads } from "@shared/PhotoPicker";
import { Heading, Loaded, NotFound, useScreen } from "@shared/screen";
import { draftPrefix } from "@shared/session";
import { useViewer } from "@shared/shell";
import { type SetStateAction, useState } from "react";
import { useNavigate, useParams, useSearchParams } from "react-router";
import { ShopSuggestions } from "../parts/SearchBox";

const WRITE = graphql(`
  query Write($blogId: ID!, $shopId: ID!) {
    blog(id: $blogId) { ...BlogCard }
    shop(id: $shopId) { id name }
  }
`);
const PUBLISH = graphql(`
  mutation Publish($input: PublishBlogInput!, $key: String) {
    result: publishBlog(input: $input, idempotencyKey: $key) { blog { id } userErrors { ...Refusal } }
  }
`);
const UPDATE = graphql(`
  mutation UpdateBlog($id: ID!, $input: UpdateBlogInput!) {
    result: updateBlog(id: $id, input: $input) { blog { ...BlogCard } userErrors { ...Refusal } }
  }
`);

interface Draft {
  title: string;
  content: string;
  rating: number;
  imageUrls: string[];
  shop: { id: string; name: string } | null;
  /** It changes with the draft, so that sending again after a lost answer publishes nothing twice. */
  key: string;
}

function blankDraft({ blog, shop }: WriteQuery): Draft {
  const imageUrls = blog?.images.map(({ url }) => url) ?? [];
  return {
    title: blog?.title ?? "",
    content: blog?.content ?? "",
    rating: blog?.rating ?? 0,
    imageUrls,
    shop: blog?.shop ?? shop,
    key: newKey(),
  };
}

function Editor({ data }: { data: WriteQuery }) {
  const navigate = useNavigate();
  const storageKey = `${draftPrefix}${useViewer()?.user.id}:${data.blog?.id ?? data.shop?.id}`;
  const [kept, setKept] = useState<Draft | null>(() => JSON.parse(localStorage.getItem(storageKey) ?? "null"));
  const draft = kept ?? blankDraft(data);

  function edit(changes: (draft: Draft) => Partial<Draft>): void {
    setKept((before) => {
      const current = before ?? blankDraft(data);
      const next = { ...current, ...changes(current), key: newKey() };
      localStorage.setItem(storageKey, JSON.stringify(next));
      return next;
    });
  }
  const set = (changes: Partial<Draft>): void => edit(() => changes);
  const setUrls = (urls: SetStateAction<string[]>): void =>
    edit(({ imageUrls }) => ({ imageUrls: typeof urls === "function" ? urls(imageUrls) : urls }));
  const uploads = useUploads(setUrls);

  function discard(): void {
    localStorage.removeItem(storageKey);
    setKept(null);
  }

  async function send(): Promise<void> {
    const { title, content, rating, imageUrls, shop, key } = draft;
    // A shop's page lists only the blogs that rate it.
    if (shop && !rating && !data.blog) throw new Complaint(t("Choose how many stars."));
    const input = { title, content, imageUrls, shopId: shop?.id ?? null, rating: (shop && rating) || null };
    const { blog } = data.blog ? await run(UPDATE, { id: data.blog.id, input }) : await run(PUBLISH, { input, key });
    localStorage.removeItem(storageKey);
    unchangedPlaces.clear();
    await navigate(`/blogs/${blog?.id}`, { replace: true });
  }

  const discarding = kept && (
    <Dialog
      label={t("Discard draft")}
      isDangerous
      warning={t("This cannot be undone.")}
      onSubmit={async () => discard()}
    />
  );
  return (
    <Form submit={t(data.blog ? "Save" : "Publish")} onSubmit={send} isDisabled={uploads.isBusy} aside={discarding}>
      {draft.shop ? (
        <Stack className="card" gap="xs">
          <Spread>
            <Text fw={600}>{draft.shop.name}</Text>
            <CloseButton aria-label={t("Choose another shop")} onClick={() => set({ shop: null })} />
          </Spread>
          <Group component="fieldset" aria-label={t("Your rating")} p={0} m={0} bd={0}>
            <Rating
              size="xl"
              color="chilli.5"
              value={draft.rating}
              onChange={(rating) => set({ rating })}
              getSymbolLabel={(count) => t("{{count}} stars", { count })}
            />
          </Group>
        </Stack>
      ) : (
        <ShopSuggestions label={t("Shop, if it is about one")} onChoose={(shop) => set({ shop })} />
      )}
      <TextInput
        label={t("Title")}
        value={draft.title}
        onChange={(event) => set({ title: event.target.value })}
        required
      />
      <Textarea
        label={t("Text")}
        rows={8}
        value={draft.content}
        onChange={(event) => set({ content: event.target.value })}
        required
      />
      <PhotoPicker label={t("Photos")} urls={draft.imageUrls} setUrls={setUrls} uploads={uploads} />
      <Input.Description>{t("Your draft is kept on this device.")}</Input.Description>
    </Form>
  );
}

export default function Write() {
  const { id } = useParams();
  const screen = useScreen(WRITE, { blogId: id ?? "", shopId: useSearchParams()[0].get("shop") ?? "" });
  const me = useViewer()?.user.id;
  return (
    <Stack className="narrow">
      <Loaded screen={screen}>
        {(data) =>
          id && data.blog?.author.id !== me ? (
            <NotFound />
          ) : (
            <>
              <Heading>{t(id ? "Edit" : "Write a review")}</Heading>
              <Editor key={id ?? data.shop?.id} data={data} />
            </>
          )
        }
      </Loaded>
    </Stack>
  );
}
