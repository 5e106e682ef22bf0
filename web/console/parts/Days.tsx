import { Group, TextInput } from "@mantine/core";
import { useFilters } from "@shared/bits";
import { addDays, today } from "@shared/format";
import { t } from "@shared/i18n";

/** Returns the days that the URL names, or else the last thirty. Both ends are included. */
export function useDays(): { from: string; to: string } {
  const [params] = useFilters();
  const day = (name: string): string | undefined => {
    const given = params.get(name) ?? "";
    return /^20\d\d-\d\d-\d\d$/.test(given) && Date.parse(given) ? given : undefined;
  };
  const to = day("to") ?? today();
  return { from: day("from") ?? addDays(to, -29), to };
}

export function Days() {
  const [, setFilters] = useFilters();
  const days = useDays();
  const input = (name: "from" | "to", label: string) => (
    <TextInput
      type="date"
      size="sm"
      label={label}
      defaultValue={days[name]}
      onChange={(event) => setFilters({ ...days, [name]: event.target.value })}
    />
  );
  return (
    <Group gap="sm">
      {input("from", t("First day"))}
      {input("to", t("Last day"))}
    </Group>
  );
}
