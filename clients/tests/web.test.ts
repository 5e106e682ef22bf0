import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFile, rmSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { openPage } from "../browser.ts";
import { phones, Server } from "../server.ts";

test("the example page works from another origin", async (t) => {
  const built = mkdtempSync(join(tmpdir(), "web-"));
  const files = createServer(({ url = "/" }, response) => {
    response.setHeader("Content-Type", url.endsWith(".js") ? "text/javascript" : "text/html");
    readFile(join(built, url === "/" ? "index.html" : url), (_, content) => response.end(content));
  }).listen(0, "127.0.0.1");
  await once(files, "listening");
  t.after(() => {
    files.close();
    rmSync(built, { recursive: true });
  });
  const origin = `http://127.0.0.1:${(files.address() as AddressInfo).port}`;
  const server = await Server.start(t, "--cors-origins", origin);
  execFileSync("npm", ["run", "build", "--", "--outDir", built, "--logLevel", "error"], {
    cwd: join(import.meta.dirname, "../../examples/web"),
    env: { ...process.env, VITE_API_URL: server.url },
  });
  const friend = await server.signIn(phones.friend);
  for (let i = 0; i < 25; i++) await server.publish(friend, `Blog ${i}`);

  const page = await openPage(t, origin);
  const titled = (name: string) => page.getByRole("heading", { name, exact: true });
  await page.getByLabel("Phone").fill("138 0000 0001");
  await page.getByRole("button", { name: "Send code" }).click();
  await page.locator("[autocomplete=one-time-code]:valid").waitFor();
  await page.getByRole("button", { name: "Sign in" }).click();

  await page.locator("article").first().getByRole("button", { name: "♥ 0", pressed: false }).click();
  await page.locator("article").first().getByRole("button", { name: "♥ 1", pressed: true }).waitFor();

  const markup = '<img src=x onerror="throw 1"><b>bold</b>';
  const live = await server.publish(friend, "Live", markup);
  await titled("Live").waitFor();
  assert.equal(await page.locator("article p").first().textContent(), markup);
  assert.equal(await page.locator("article img, article b").count(), 0);

  for (const last of ["Blog 15", "Blog 5", "Blog 0"]) {
    await titled(last).waitFor();
    await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
  }
  await server.ask(friend, `mutation { deleteBlog(id: "${live}") { deletedId } }`);
  await titled("Live").waitFor({ state: "detached" });

  await server.stop();
  await server.run();
  await server.publish(friend, "After a restart");
  await titled("After a restart").waitFor();
  const titles = await page.locator("article h2").allTextContents();
  assert.deepEqual(titles.slice(0, 26), ["After a restart", ...Array.from({ length: 25 }, (_, i) => `Blog ${24 - i}`)]);

  await page.getByRole("button", { name: "Sign out" }).click();
  await page.getByLabel("Phone").waitFor();
});
