import { useQuery } from "@apollo/client/react";
import { createContext, type ReactNode, use, useEffect } from "react";
import { setSite } from "./format";
import { graphql } from "./generated";
import type { ShellQuery } from "./generated/graphql";
import { isReachable } from "./notice";
import { sessionEnded, token } from "./session";
import { useStore } from "./store";

const SHELL = graphql(`
  query Shell {
    site {
      id name currency currencyDigits timeZone takesPayments now
      mapTiles { url attribution datum }
    }
    viewer {
      id phone isAdmin roles suspendedUntil unreadNotificationCount
      user { ...Person }
      staffRoles { role shop { id name } }
    }
  }
`);

export type Viewer = NonNullable<ShellQuery["viewer"]>;

interface Shell {
  /** It is missing until the server has answered. */
  data?: ShellQuery;
  error?: unknown;
  retry: () => void;
}

const ShellContext = createContext<Shell>({ retry: () => {} });

/** Loads what every screen needs, beside the first screen's own request and not before it. */
export function ShellProvider({ children }: { children: ReactNode }) {
  const { data: latest, previousData, error, refetch } = useQuery(SHELL, { notifyOnNetworkStatusChange: false });
  const data = latest ?? previousData;
  const bearer = useStore(token);
  const reachable = useStore(isReachable);
  const retry = (): void => void refetch().catch(() => {}); // The failure comes back as error.
  if (data) setSite(data.site);

  useEffect(() => {
    if (data && !data.viewer) sessionEnded(bearer);
  }, [data, bearer]);
  useEffect(() => {
    if (reachable && !error) return;
    const timer = setInterval(() => refetch().catch(() => {}), 4000);
    return () => clearInterval(timer);
  }, [reachable, error, refetch]);

  return <ShellContext value={{ data, error, retry }}>{children}</ShellContext>;
}

export const useShell = (): Shell => use(ShellContext);

/** Is null for a guest, and until the server has answered. */
export const useViewer = (): Viewer | null => useShell().data?.viewer ?? null;
