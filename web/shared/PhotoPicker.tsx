import { CombinedGraphQLErrors } from "@apollo/client";
import { CloseButton, FileButton, Input, Progress, UnstyledButton } from "@mantine/core";
import type { GraphQLFormattedError } from "graphql";
import { ImagePlus } from "lucide-react";
import { type Dispatch, type SetStateAction, useState } from "react";
import { accepted, newKey } from "./api";
import { Picture } from "./bits";
import { type Connection, connection } from "./client";
import { Complaint, Unreachable, type UserError } from "./errors";
import { t } from "./i18n";
import { Problem } from "./screen";

const UPLOAD =
  "mutation ($file: Upload!) { uploadImage(file: $file) { image { url } userErrors { code message field } } }";
const maxBytes = 10 << 20;

interface Answer {
  data?: { uploadImage?: { image: { url: string }; userErrors: UserError[] } };
  errors?: GraphQLFormattedError[];
}

/** Returns a picture's URL. It uses XMLHttpRequest, since fetch does not report how much has been sent. */
async function upload(file: File, by: Connection, onProgress: (percent: number) => void): Promise<string> {
  if (file.size > maxBytes) throw new Complaint(t("Choose a JPEG, PNG or WebP picture of at most 10 MB."));
  const body = new FormData();
  body.set("operations", JSON.stringify({ query: UPLOAD, variables: { file: null } }));
  body.set("map", JSON.stringify({ 0: ["variables.file"] }));
  body.set("0", file);
  const request = Object.assign(new XMLHttpRequest(), { responseType: "json", timeout: 90_000 });
  request.open("POST", "/graphql");
  for (const header of Object.entries(by.headers)) request.setRequestHeader(...header);
  request.upload.onprogress = ({ loaded, total }) => onProgress((100 * loaded) / total);
  const answer = await new Promise<Answer | null>((resolve, reject) => {
    request.onload = () => resolve(request.response);
    request.onerror = request.ontimeout = () => reject(new Unreachable());
    request.send(body);
  });
  if (answer?.errors) throw new CombinedGraphQLErrors({ errors: answer.errors });
  return accepted(answer?.data?.uploadImage).image.url;
}

export interface Uploads {
  /** The percentage of each picture that is on its way. */
  progress: Record<string, number>;
  isBusy: boolean;
  error?: unknown;
  add: (files: File[]) => void;
}

/** Uploads pictures one after another, so that they keep their order. */
export function useUploads(setUrls: Dispatch<SetStateAction<string[]>>): Uploads {
  const [progress, setProgress] = useState<Record<string, number>>({});
  const [error, setError] = useState<unknown>();
  async function add(files: File[]): Promise<void> {
    setError(undefined);
    const by = connection();
    const waiting = files.map((file) => ({ file, key: newKey() }));
    setProgress((all) => ({ ...all, ...Object.fromEntries(waiting.map(({ key }) => [key, 0])) }));
    for (const { file, key } of waiting) {
      await upload(file, by, (percent) => setProgress((all) => ({ ...all, [key]: percent }))).then(
        (url) => setUrls((urls) => [...new Set([...urls, url])]),
        setError,
      );
      setProgress(({ [key]: _, ...others }) => others);
    }
  }
  return { progress, isBusy: Object.keys(progress).length > 0, error, add };
}

interface PickerProps {
  label: string;
  urls: string[];
  setUrls: (urls: string[]) => void;
  uploads: Uploads;
  most?: number;
}

export function PhotoPicker({ label, urls, setUrls, uploads, most = 9 }: PickerProps) {
  const room = most - urls.length - Object.keys(uploads.progress).length;
  return (
    <Input.Wrapper label={label} labelElement="div">
      <div className="picker">
        {urls.map((url, i) => (
          <div key={url}>
            <Picture src={url} />
            <CloseButton
              aria-label={t("Remove photo {{n}}", { n: i + 1 })}
              onClick={() => setUrls(urls.toSpliced(i, 1))}
            />
          </div>
        ))}
        {Object.entries(uploads.progress).map(([key, percent]) => (
          <div key={key} className="thumb blank">
            <Progress value={percent} w="70%" aria-label={t("Uploading")} />
          </div>
        ))}
        {room > 0 && (
          <FileButton
            multiple
            accept="image/jpeg,image/png,image/webp"
            onChange={(files) => uploads.add(files.slice(0, room))}
          >
            {(props) => (
              <UnstyledButton {...props} className="thumb blank" aria-label={t("Add photos")}>
                <ImagePlus strokeWidth={1.5} />
              </UnstyledButton>
            )}
          </FileButton>
        )}
      </div>
      <Problem error={uploads.error} />
    </Input.Wrapper>
  );
}
