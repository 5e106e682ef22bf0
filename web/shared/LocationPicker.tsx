import { Button, Group, Input, Stack } from "@mantine/core";
import { LocateFixed } from "lucide-react";
import { useRef } from "react";
import { Action } from "./form";
import { site } from "./format";
import type { LocationInput } from "./generated/graphql";
import { t } from "./i18n";
import MapView from "./MapView";
import { locate, type Point } from "./position";

interface PickerProps {
  /** Where the map opens, if that is known. */
  start?: Point | null;
  value: LocationInput | null;
  onChange: (value: LocationInput) => void;
}

export function LocationPicker({ start, value, onChange }: PickerProps) {
  const centre = useRef<Point>(null);
  const place = ({ latitude, longitude }: Point): void =>
    onChange({ latitude, longitude, datum: site().mapTiles?.datum });
  // A position from the browser may be far off the map that is shown, so the map opens there afresh.
  const located = useRef<Point>(null);
  const opensAt = located.current ?? start;
  async function placeHere(): Promise<void> {
    located.current = await locate();
    onChange({ ...located.current, datum: "WGS84" });
  }
  // On tiles of another datum, the browser's position would be drawn some streets away.
  const isOffTheMap = value?.datum === "WGS84" && site().mapTiles?.datum === "GCJ02";
  return (
    <Input.Wrapper
      label={t("Location")}
      description={t(isOffTheMap ? "The shop is put where you are now." : "Press the map where the shop is.")}
      labelElement="div"
      required
    >
      <Stack gap="xs" mt={6}>
        <MapView
          key={located.current?.latitude}
          height={240}
          start={opensAt ? { ...opensAt, zoom: 16 } : { latitude: 20, longitude: 0, zoom: 2 }}
          markers={value && !isOffTheMap ? [{ ...value, key: JSON.stringify(value), name: t("Location") }] : []}
          onMove={(view) => {
            centre.current = view;
          }}
          onPress={place}
        />
        <Group gap="xs">
          <Action variant="default" size="xs" leftSection={<LocateFixed size={16} />} onPress={placeHere}>
            {t("I am there now")}
          </Action>
          <Button variant="default" size="xs" onClick={() => centre.current && place(centre.current)}>
            {t("Use the middle of the map")}
          </Button>
        </Group>
      </Stack>
    </Input.Wrapper>
  );
}
