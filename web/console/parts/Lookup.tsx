import { Button, Group, TextInput } from "@mantine/core";
import { useFilters } from "@shared/bits";
import { t } from "@shared/i18n";

interface LookupProps {
  label: string;
  initial?: string;
  onFind: (text: string) => void;
}

export function Lookup({ label, initial, onFind }: LookupProps) {
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        onFind(String(new FormData(event.currentTarget).get("text")).trim());
      }}
    >
      <Group align="end" wrap="nowrap" gap="sm">
        <TextInput name="text" size="sm" flex={1} maw={360} label={label} defaultValue={initial} autoComplete="off" />
        <Button type="submit" flex="none">
          {t("Find")}
        </Button>
      </Group>
    </form>
  );
}

/** A Lookup whose text is in the URL, as q. */
export function LinkedLookup({ label }: { label: string }) {
  const [params, setFilters] = useFilters();
  const text = params.get("q") ?? "";
  return <Lookup key={text} label={label} initial={text} onFind={(q) => setFilters({ q })} />;
}
