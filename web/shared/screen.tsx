import type { TypedDocumentNode } from "@apollo/client";
import { useQuery } from "@apollo/client/react";
import { Alert, Button, Center, Skeleton, Stack, Text, Title } from "@mantine/core";
import { useIntersection } from "@mantine/hooks";
import { CircleAlert, Inbox } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useMemo, useRef, useState } from "react";
import { useLocation, useNavigationType } from "react-router";
import { unchangedPlaces } from "./api";
import { messageOf } from "./errors";
import { graphql } from "./generated";
import type { MoreFragment } from "./generated/graphql";
import { t } from "./i18n";
import { isReachable } from "./notice";
import { useShell } from "./shell";

graphql(`fragment More on PageInfo { hasNextPage endCursor }`);

export interface Screen<D> {
  data?: D;
  error?: unknown;
  retry: () => void;
  fetchAfter: (cursor: string, more?: Variables) => Promise<unknown>;
}

type Variables = Record<string, unknown>;

/**
 * Loads a screen's data in one request. Back shows the cache as it was, with all its pages, so that the list's place can
 * be restored. Any other visit shows the cache until a fresh answer comes. With "cache-first", every visit is like Back.
 */
export function useScreen<D, V extends Variables>(
  query: TypedDocumentNode<D, V>,
  variables: NoInfer<V>,
  policy?: "cache-first",
): Screen<D> {
  const { key } = useLocation();
  const isBack = useNavigationType() === "POP";
  const usual = useMemo(
    () => (isBack && unchangedPlaces.has(key) ? "cache-first" : "cache-and-network"),
    [isBack, key],
  );
  const { data, error, refetch, fetchMore } = useQuery(query as TypedDocumentNode<D, Variables>, {
    variables,
    fetchPolicy: policy ?? usual,
    nextFetchPolicy: "cache-first",
  });
  useEffect(() => void unchangedPlaces.add(key), [key]);

  // What is on the screen stays there when a later load of the same thing fails.
  const asked = JSON.stringify(variables);
  const shown = useRef<{ asked: string; data?: D }>({ asked });
  if (data || shown.current.asked !== asked) shown.current = { asked, data: data as D | undefined };
  const retry = (): void => void refetch().catch(() => {}); // The failure comes back as error.
  useWhenReachable(() => error && retry());
  return {
    data: shown.current.data,
    error,
    retry,
    fetchAfter: (after, more) => fetchMore({ variables: { ...more, after } }),
  };
}

/** Calls back each time that the server answers again after it had not. */
export function useWhenReachable(callback: () => void): void {
  const onChange = useEffectEvent(() => isReachable.get() && callback());
  useEffect(() => isReachable.subscribe(onChange), []);
}

export function Problem({ error, retry }: { error: unknown; retry?: () => void }) {
  if (!error) return null;
  return (
    <Alert color="red" icon={<CircleAlert />} role="alert">
      {messageOf(error)}
      {retry && (
        <Button variant="default" size="xs" display="block" mt="xs" onClick={retry}>
          {t("Try again")}
        </Button>
      )}
    </Alert>
  );
}

export function Loading() {
  return (
    <Stack role="status" aria-label={t("Loading")}>
      <Skeleton h={28} w="45%" />
      <Skeleton h={120} />
      <Skeleton h={120} />
    </Stack>
  );
}

/** Shows its children once the site and the viewer are known. */
export function Ready({ children }: { children: ReactNode }) {
  const { data, error, retry } = useShell();
  if (data) return children;
  return error ? <Problem error={error} retry={retry} /> : <Loading />;
}

/** Shows a screen's loading and failed states, and then what its children make of the data. */
export function Loaded<D>({ screen, children }: { screen: Screen<D>; children: (data: D) => ReactNode }) {
  const shell = useShell();
  if (screen.data && shell.data) return children(screen.data);
  const error = screen.error ?? shell.error;
  const retry = (): void => {
    screen.retry();
    shell.retry();
  };
  return error ? <Problem error={error} retry={retry} /> : <Loading />;
}

export function Empty({ text, children }: { text: string; children?: ReactNode }) {
  return (
    <Stack align="center" py="xl" gap="sm" ta="center">
      <Inbox size={36} strokeWidth={1.25} className="faint" />
      <Text c="dimmed">{text}</Text>
      {children}
    </Stack>
  );
}

export function useTitle(title: string): void {
  const name = useShell().data?.site.name;
  useEffect(() => {
    if (name) document.title = title === name ? name : `${title} · ${name}`;
  }, [title, name]);
}

/** A screen's heading, which also names the browser's tab. */
export function Heading({ children }: { children: string }) {
  useTitle(children);
  return <Title order={1}>{children}</Title>;
}

export function NotFound() {
  return (
    <>
      <Heading>{t("Not found")}</Heading>
      <Empty text={t("That was not found. It may have been removed.")} />
    </>
  );
}

/** Ends a list, and loads its next page when that is nearly in sight. */
export function More<D>({ screen, pageInfo }: { screen: Screen<D>; pageInfo: MoreFragment }) {
  if (!pageInfo.hasNextPage || !pageInfo.endCursor) return null;
  const cursor = pageInfo.endCursor;
  return <NextPage key={cursor} load={() => screen.fetchAfter(cursor)} />;
}

function NextPage({ load }: { load: () => Promise<unknown> }) {
  const [state, setState] = useState<{ isLoading?: boolean; error?: unknown }>({});
  const { ref, entry } = useIntersection({ rootMargin: "400px" });
  function start(): void {
    setState({ isLoading: true });
    load().then(
      () => setState({}),
      (error: unknown) => setState({ error }),
    );
  }
  const onSight = useEffectEvent(() => !state.isLoading && !state.error && start());
  useEffect(() => void (entry?.isIntersecting && onSight()), [entry?.isIntersecting]);
  useWhenReachable(() => state.error && start());

  if (state.error) return <Problem error={state.error} retry={start} />;
  return (
    <Center ref={ref} py="sm">
      <Button variant="default" loading={state.isLoading} onClick={start}>
        {t("Show more")}
      </Button>
    </Center>
  );
}

interface ListProps<D, E> {
  screen: Screen<D>;
  of?: { edges: E[]; pageInfo: MoreFragment } | null;
  empty: string;
  /** The class of what holds the items. */
  layout?: "rows" | "cards" | "gallery";
  children: (edge: E) => ReactNode;
}

/** A connection, with its empty state and its later pages. */
export function List<D, E>({ screen, of, empty, layout = "rows", children }: ListProps<D, E>) {
  if (!of?.edges.length && !of?.pageInfo.hasNextPage) return <Empty text={empty} />;
  return (
    <>
      <div className={layout}>{of.edges.map(children)}</div>
      <More screen={screen} pageInfo={of.pageInfo} />
    </>
  );
}
