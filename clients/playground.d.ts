// The globals that the playground's embedded libraries define.

import type { ComponentProps, ComponentType, PropsWithChildren } from "react";

interface EditorContext {
  tabs: { id: string; title: string; headers: string | null }[];
  activeTabIndex: number;
  queryEditor: { setOption(name: string, value: boolean): void } | null;
  responseEditor: { getValue(): string; setValue(text: string): void } | null;
}

interface ExecutionContext {
  isFetching: boolean;
  isSubscribed: boolean;
  run(): void;
  stop(): void;
}

declare global {
  const ReactDOM: typeof import("react-dom") & typeof import("react-dom/client");
  const React: typeof import("react");
  const GraphiQL: ComponentType<PropsWithChildren<Record<string, unknown>>> & {
    Footer: ComponentType<PropsWithChildren>;
    GraphQL: typeof import("graphql");
    React: {
      Button: ComponentType<ComponentProps<"button">>;
      useEditorContext(options: { nonNull: true }): EditorContext;
      useExecutionContext(options: { nonNull: true }): ExecutionContext;
    };
  };
}
