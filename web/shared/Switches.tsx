import { ActionIcon, Button, Group, useComputedColorScheme, useMantineColorScheme } from "@mantine/core";
import { Moon, Sun } from "lucide-react";
import { chooseLanguage, language, t } from "./i18n";

/** The switches for the language and for dark colours. */
export function Switches() {
  const { setColorScheme } = useMantineColorScheme({ keepTransitions: true });
  const isDark = useComputedColorScheme() === "dark";
  const other = language.get() === "en" ? "zh-Hans" : "en";
  return (
    <Group gap={0} wrap="nowrap">
      <Button variant="subtle" color="gray" px="xs" fw={500} lang={other} onClick={() => chooseLanguage(other)}>
        {other === "en" ? "English" : "中文"}
      </Button>
      <ActionIcon
        variant="subtle"
        color="gray"
        size="lg"
        aria-label={t(isDark ? "Light colours" : "Dark colours")}
        onClick={() => setColorScheme(isDark ? "light" : "dark")}
      >
        {isDark ? <Sun size={20} /> : <Moon size={20} />}
      </ActionIcon>
    </Group>
  );
}
