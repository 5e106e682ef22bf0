import { babelOptimizerPlugin } from "@graphql-codegen/client-preset";
import babel from "@rolldown/plugin-babel";
import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vite";

/** In development, each screen's URL gets its page, as it does from the server. */
const everyScreen: Plugin = {
  name: "every-screen",
  configureServer(server) {
    server.middlewares.use((request, _, next) => {
      const page = /^\/(app|console)\//.exec(request.url ?? "")?.[1];
      if (page && request.headers.accept?.includes("text/html")) request.url = `/${page}/index.html`;
      next();
    });
  },
};

/** Replaces each operation's text by its parsed document, so that the text is not shipped as well. */
const parsedOperations = babel({
  plugins: [[babelOptimizerPlugin, { artifactDirectory: "shared/generated", gqlTagName: "graphql" }]],
});

export default defineConfig({
  plugins: [react(), parsedOperations, everyScreen],
  resolve: { tsconfigPaths: true },
  define: { "globalThis.__DEV__": false },
  build: {
    assetsDir: "app/assets",
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 1000, // A test holds the first screen to its compressed size.
    license: { fileName: "licences.md" },
    rolldownOptions: { input: ["app/index.html", "console/index.html"] },
  },
  server: {
    open: "/app/",
    proxy: { "^/(graphql|images/|exports/|payments/|ledger.csv)": { target: "http://127.0.0.1:8080", ws: true } },
  },
});
