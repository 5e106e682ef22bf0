import "@mantine/core/styles.css";
import "./style.css";
import { ApolloProvider } from "@apollo/client/react";
import { Button, createTheme, MantineProvider, Stack, Text } from "@mantine/core";
import type { ComponentType } from "react";
import { createRoot } from "react-dom/client";
import { createBrowserRouter, type RouteObject, RouterProvider, ScrollRestoration } from "react-router";
import { connection } from "./client";
import { language, loadLanguage, t } from "./i18n";
import { isReachable, notice } from "./notice";
import { token } from "./session";
import { ShellProvider } from "./shell";
import { useStore } from "./store";

const theme = createTheme({
  colors: {
    chilli: [
      "#fff1ea",
      "#ffdfd0",
      "#ffbe9f",
      "#ff9b6c",
      "#fb7d42",
      "#f2662a",
      "#e0521a",
      "#c2380f",
      "#a82f0b",
      "#862406",
    ],
  },
  primaryColor: "chilli",
  primaryShade: 7,
  defaultRadius: "md",
  respectReducedMotion: true,
  headings: { sizes: { h1: { fontSize: "1.5rem" }, h2: { fontSize: "1.125rem" }, h3: { fontSize: "1rem" } } },
  components: {
    // A phone zooms in on an input whose text is smaller than this.
    Input: { defaultProps: { size: "md" } },
    InputWrapper: { defaultProps: { size: "sm" } },
    Badge: { defaultProps: { variant: "light", tt: "none", fw: 600 } },
  },
});

// The server's policy allows only styles that carry its nonce. The scroll lock of dialogs reads it from this global.
const nonce = document.querySelector<HTMLMetaElement>("meta[name=style-nonce]")?.content ?? "";
Object.assign(globalThis, { __webpack_nonce__: nonce });

function Notices() {
  const shown = useStore(notice);
  return (
    <div className="notices" aria-live="polite">
      {!useStore(isReachable) && <p>{t("You are offline. Reconnecting…")}</p>}
      {shown && <p role={shown.isProblem ? "alert" : undefined}>{shown.text}</p>}
    </div>
  );
}

/** A screen's script fails to load when the network is away, or the site has been upgraded meanwhile. */
function Broken() {
  return (
    <Stack component="main" align="center" p="xl">
      <Text role="alert">{t("This page could not be loaded. Check your connection.")}</Text>
      <Button onClick={() => location.reload()}>{t("Try again")}</Button>
    </Stack>
  );
}

/** A route whose screen is loaded when it is first visited. */
export function screen(path: string, load: () => Promise<{ default: ComponentType }>): RouteObject {
  return { path, lazy: async () => ({ Component: (await load()).default }) };
}

export async function start(basename: string, Layout: ComponentType, routes: RouteObject[]): Promise<void> {
  function Root() {
    // Another person or another language draws everything afresh.
    const key = `${useStore(token)} ${useStore(language)}`;
    return (
      <ApolloProvider key={key} client={connection().client}>
        <ShellProvider>
          <Layout />
          <Notices />
          <ScrollRestoration />
        </ShellProvider>
      </ApolloProvider>
    );
  }
  const screens = { ErrorBoundary: Broken, children: routes };
  const router = createBrowserRouter([{ Component: Root, HydrateFallback: () => null, children: [screens] }], {
    basename,
  });
  await loadLanguage();
  createRoot(document.getElementById("root") as HTMLElement).render(
    <MantineProvider theme={theme} defaultColorScheme="auto" getStyleNonce={() => nonce}>
      <RouterProvider router={router} />
    </MantineProvider>,
  );
}
