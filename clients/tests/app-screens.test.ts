import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect, visit, watchOperations } from "../pages.ts";
import { hasRealStores, phones, Server } from "../server.ts";

const everyLook = [390, 1280].flatMap((width) =>
  ["en-US", "zh-CN"].flatMap((locale) => (["light", "dark"] as const).map((colorScheme) => ({ width, locale, colorScheme }))),
);
// Two looks hold each size, language and theme once. A person who saves the pictures gets them all.
const looks = process.env.SCREENSHOTS && !process.env.TWO_LOOKS ? everyLook : [everyLook[0], everyLook[7]];

/** Returns the paths of every screen, each with something on it. */
async function screensOf(server: Server): Promise<Record<string, string[]>> {
  const [friend, shop] = [await server.signIn(phones.friend), await server.shop()];
  const { user } = await server.ask(friend, "{ viewer { user { id blogs { edges { node { id } } } } } }");
  const blog = (await server.ask("", "{ trendingBlogs { edges { node { id } } } }")).edges[0].node.id;
  const deals = (await server.ask("", "{ vouchers { edges { node { id } } } }")).edges.map(({ node }: any) => node.id);
  const unpaid = await server.ask(friend, `mutation { seckillVoucher(id: "${deals[0]}") { order { id } } }`);
  const paid = await server.paidOrder(friend);
  await server.ask(friend, `mutation { saveShop(id: "${shop}") { shop { id } } claimShop(id: "${await server.shop("Steam")}", note: "Mine") { __typename } }`);
  const app = `. search?q=noodles search?view=map search?tab=blogs&q=broth search?tab=people&q=s shops/${shop} shops/${shop}/photos
    shops/${shop}/edit shops/new blogs/${blog} write?shop=${shop} blogs/${user.blogs.edges[0].node.id}/edit people/${user.id}?tab=fans feed
    deals deals/${deals[1]} orders orders/${unpaid.order.id} orders/${paid.id} messages me me/saved me/requests me/blocked me/profile me/account`;
  const atShop = "till sales orders deals reviews page staff".replaceAll(/\w+/g, `shops/${shop}/$&`);
  const office = `launch team acts visitors reports blogs suspensions?q=best requests duplicates shops new-shop types orders sales owed ledger ${atShop}`;
  const under = (base: string, paths: string): string[] => paths.split(/\s+/).map((path) => `/${base}/${path}`);
  return { [phones.friend]: under("app", app), [phones.admin]: under("console", office), "": ["/app/sign-in"] };
}

test("every screen loads in one request, fits its window, and gives axe nothing serious", { skip: hasRealStores }, async (t) => {
  const server = await Server.start(t, ["--demo", "--rate-limits=false"]);
  const screens = await screensOf(server);
  await server.ask(await server.signIn(phones.admin), `{ userByPhone(phone: "${phones.friend}") { id } }`);
  const faults: string[] = [];
  for (const look of looks) {
    for (const [phone, paths] of Object.entries(screens)) {
      const page = await visit(t, server, "/healthz", { phone, ...look });
      const operations = watchOperations(page);
      for (const [i, path] of paths.entries()) {
        await page.goto(path, { waitUntil: "commit" });
        operations.length = 0;
        const name = `${path.split("/")[1]}-${phone && String(i).padStart(2, "0")}-${look.width}-${look.locale}-${look.colorScheme}`;
        await inspect(page, name).catch((error: Error) => faults.push(`${path}: ${error.message}`));
        // A map asks for its markers once it knows its own size.
        const own = operations.filter((name) => !["Shell", "RecordVisit", "Unread", "MarkRead", "Clusters"].includes(name));
        if (own.length !== 1) faults.push(`${path} asked ${own}`);
      }
      await page.context().close();
    }
  }
  assert.deepEqual(faults, []);
});

test("the first screen needs at most 300 KB of compressed script", async (t) => {
  const server = await Server.start(t, ["--dev", "--home=app", "--site-name=小镇 <b>"]);
  const page = await visit(t, server, "/", { locale: "zh-CN" });
  await page.getByText("这里还没有店铺。").waitFor();
  assert.equal(await page.title(), "小镇 <b>");
  const bytes = await page.evaluate(() =>
    (performance.getEntriesByType("resource") as PerformanceResourceTiming[])
      .filter(({ name }) => name.endsWith(".js"))
      .reduce((sum, { encodedBodySize }) => sum + encodedBodySize, 0),
  );
  t.diagnostic(`${Math.round(bytes / 1000)} KB`);
  assert.ok(bytes > 50_000 && bytes <= 300_000, `${bytes} bytes`);
  await inspect(page, "app-empty");
  for (const path of ["search", "search?view=map", "deals", "shops/shop_none", "nowhere"]) {
    await page.goto(`/app/${path}`);
    await page.getByText(/没有找到|暂时没有|不存在/).first().waitFor();
  }
  await page.goto("/playground");
  await page.getByText("Welcome to Tandian").waitFor();
});
