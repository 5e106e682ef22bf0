import { Group } from "@mantine/core";
import { Picture } from "@shared/bits";
import { t } from "@shared/i18n";

/** Small pictures, each of which opens at its full size. */
export function Photos({ photos }: { photos: { url: string; small?: string }[] }) {
  if (photos.length === 0) return null;
  return (
    <Group gap={6}>
      {photos.map(({ url, small = url }, i) => (
        <a key={url} href={url} target="_blank" rel="noreferrer" aria-label={t("Photo {{n}}", { n: i + 1 })}>
          <Picture src={small} />
        </a>
      ))}
    </Group>
  );
}
