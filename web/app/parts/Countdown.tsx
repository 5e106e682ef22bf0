import { Text } from "@mantine/core";
import { now } from "@shared/format";
import { t } from "@shared/i18n";
import { useEffect, useState } from "react";

/** Returns the server's time, and draws again at each of its whole seconds. */
export function useNow(): number {
  const [at, setAt] = useState(now);
  useEffect(() => {
    const timer = setTimeout(() => setAt(Math.max(now(), at + 1)), 1000 - (now() % 1000));
    return () => clearTimeout(timer);
  }, [at]);
  return at;
}

export function Countdown({ label, until, at }: { label: string; until: string; at: number }) {
  const seconds = Math.max(0, Math.ceil((Date.parse(until) - at) / 1000));
  const days = Math.floor(seconds / 86_400);
  const time = new Date(seconds * 1000).toISOString().slice(seconds < 3600 ? 14 : 11, 19);
  return (
    <Text role="timer" c="dimmed">
      {label}{" "}
      <span className="price" style={{ fontVariantNumeric: "tabular-nums" }}>
        {days > 0 ? t("{{days}} d {{time}}", { days, time }) : time}
      </span>
    </Text>
  );
}
