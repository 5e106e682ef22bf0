import { Avatar, Badge, Group, Text } from "@mantine/core";
import { Star, Store } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useSearchParams } from "react-router";
import { ago, dateTime } from "./format";
import { graphql } from "./generated";
import type { OrderStatus, PersonFragment } from "./generated/graphql";
import { t, type Text as Words } from "./i18n";

graphql(`fragment Person on User { id nickname avatarUrl }`);
graphql(`fragment Photo on Image { url small: thumbnailUrl(width: 320) large: thumbnailUrl(width: 1280) }`);

export function Face({ person, size = 36 }: { person: PersonFragment; size?: number }) {
  return (
    <Avatar src={person.avatarUrl} alt="" size={size} color="chilli" imageProps={{ loading: "lazy" }} aria-hidden>
      {[...person.nickname][0]?.toUpperCase()}
    </Avatar>
  );
}

/** A picture, or a plain tile where there is none or it does not load. */
export function Picture({ src, className = "thumb", alt = "" }: { src?: string; className?: string; alt?: string }) {
  const [broken, setBroken] = useState<string>();
  if (src && src !== broken) {
    return <img className={className} src={src} alt={alt} loading="lazy" onError={() => setBroken(src)} />;
  }
  return (
    <span className={`${className} blank`}>
      <Store strokeWidth={1.25} />
    </span>
  );
}

export function Stars({ value }: { value: number }) {
  const row = [1, 2, 3, 4, 5].map((n) => <Star key={n} size={14} fill="currentColor" strokeWidth={0} />);
  return (
    <span className="stars" role="img" aria-label={t("{{count}} stars", { count: Math.round(value * 10) / 10 })}>
      {row}
      <span style={{ width: `${value * 20}%` }}>{row}</span>
    </span>
  );
}

export function When({ at }: { at: string }) {
  return (
    <Text component="time" dateTime={at} title={dateTime(at)} size="xs" c="dimmed" flex="none">
      {ago(at)}
    </Text>
  );
}

/** Small grey text, with dots between the parts that there are. */
export function Details({ parts, wraps }: { parts: (string | null | undefined | false)[]; wraps?: boolean }) {
  return (
    <Text size="sm" c="dimmed" truncate={!wraps}>
      {parts.filter(Boolean).join(" · ")}
    </Text>
  );
}

export function Spread({ children }: { children: ReactNode }) {
  return (
    <Group justify="space-between" wrap="nowrap" gap="sm">
      {children}
    </Group>
  );
}

export const statusNames: Record<OrderStatus, Words> = {
  PENDING: "In the queue",
  FAILED: "Not placed",
  UNPAID: "To pay",
  PAID: "Ready to use",
  REDEEMED: "Used",
  CANCELLED: "Cancelled",
  EXPIRED: "Expired",
  REFUND_DUE: "Refund on its way",
  REFUNDED: "Refunded",
};

const statusColors: Partial<Record<OrderStatus, string>> = { UNPAID: "chilli", PAID: "teal", REFUND_DUE: "indigo" };

export function StatusBadge({ status }: { status: OrderStatus }) {
  return (
    <Badge color={statusColors[status] ?? "gray"} flex="none">
      {t(statusNames[status])}
    </Badge>
  );
}

/** Reads and writes the URL's query. A filter replaces the entry in the history, so that Back leaves the screen. */
export function useFilters(): [URLSearchParams, (changes: Record<string, string | null>) => void] {
  const [params, setParams] = useSearchParams();
  function set(changes: Record<string, string | null>): void {
    const next = new URLSearchParams(params);
    for (const [name, value] of Object.entries(changes)) {
      if (value) next.set(name, value);
      else next.delete(name);
    }
    setParams(next, { replace: true, preventScrollReset: true });
  }
  return [params, set];
}

/** Returns the option that the URL names, or else the first. */
export function chosen<K extends string>(options: Record<K, unknown>, given: string | null): K {
  const keys = Object.keys(options) as K[];
  return keys.find((key) => key === given) ?? (keys[0] as K);
}

interface TabsProps<K extends string> {
  options: Partial<Record<K, string>>;
  value: K;
  onChange: (value: K) => void;
}

export function Tabs<K extends string>({ options, value, onChange }: TabsProps<K>) {
  return (
    <div className="tabs">
      {(Object.keys(options) as K[]).map((key) => (
        <button key={key} type="button" aria-pressed={key === value} onClick={() => onChange(key)}>
          {options[key]}
        </button>
      ))}
    </div>
  );
}
