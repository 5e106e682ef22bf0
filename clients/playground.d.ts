// The globals that the playground's embedded libraries define.

import type { ComponentType, PropsWithChildren } from "react";
import type { Fetcher } from "../internal/api/playground/page/fetcher.js";

declare global {
  const ReactDOM: typeof import("react-dom/client");
  const React: typeof import("react");
  const GraphiQL: ComponentType<PropsWithChildren<Record<string, unknown>>> & {
    Logo: ComponentType<PropsWithChildren>;
    Footer: ComponentType<PropsWithChildren>;
    createFetcher(options: { url: string; subscriptionUrl: string; enableIncrementalDelivery: boolean }): Fetcher;
    React: {
      Button: ComponentType<PropsWithChildren<{ onClick: () => void }>>;
      useExecutionContext(options: { nonNull: true }): { isSubscribed: boolean };
    };
  };
}
