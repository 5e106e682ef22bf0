import { Button } from "@mantine/core";
import { useFilters } from "@shared/bits";
import { messageOf } from "@shared/errors";
import { t } from "@shared/i18n";
import { notify } from "@shared/notice";
import { locate, type Point, position } from "@shared/position";
import { useStore } from "@shared/store";
import { LocateFixed } from "lucide-react";
import { type ReactNode, useState } from "react";

interface ToggleProps {
  isOn: boolean;
  onChange: (isOn: boolean) => void;
  icon?: ReactNode;
  isBusy?: boolean;
  children: ReactNode;
}

/** A filter that is on or off. */
export function Toggle({ isOn, onChange, icon, isBusy, children }: ToggleProps) {
  return (
    <Button
      size="xs"
      radius="xl"
      fw={500}
      variant={isOn ? "filled" : "default"}
      leftSection={icon}
      loading={isBusy}
      aria-pressed={isOn}
      onClick={() => onChange(!isOn)}
    >
      {children}
    </Button>
  );
}

/** Returns the person's position, if the URL asks for it and they have given it. */
export function useNear(): Point | null {
  const known = useStore(position);
  return useFilters()[0].has("near") ? known : null;
}

export function NearMe() {
  const [, setFilters] = useFilters();
  const [isBusy, setBusy] = useState(false);
  async function turn(isOn: boolean): Promise<void> {
    setBusy(true);
    try {
      if (isOn) await locate();
      setFilters({ near: isOn ? "me" : null });
    } catch (error) {
      notify(messageOf(error), true);
    }
    setBusy(false);
  }
  return (
    <Toggle isOn={useNear() !== null} onChange={turn} isBusy={isBusy} icon={<LocateFixed size={14} />}>
      {t("Near me")}
    </Toggle>
  );
}
