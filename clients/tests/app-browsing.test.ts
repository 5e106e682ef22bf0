import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { button, card, field, follow, gone, inspect, link, press, scrollToEnd, see, titled, visit } from "../pages.ts";
import { phones, Server } from "../server.ts";

const bridge = "桥头面馆 Bridge Noodles";
const markup = '<img src=x onerror="throw 1"><b>bold</b>';

test("a guest browses", async (t) => {
  const server = await Server.start(t, ["--demo", "--rate-limits=false"]);

  await t.test("types, filters, facets and the shops nearby", async (t) => {
    const here = { geolocation: { latitude: 30.3112, longitude: 120.1445 }, permissions: ["geolocation"] };
    const page = await visit(t, server, "/app/", here);
    await follow(page, "面食 Noodles");
    await see(page, "9 shops");
    await field(page, "Tags").selectOption("breakfast");
    await see(page, "2 shops");
    await press(page, "Deals");
    await see(page, /^1 shop$/);
    await page.reload();
    await card(page, bridge).waitFor();
    assert.equal(await page.getByRole("article").count(), 1);

    await page.goto("/app/search");
    await press(page, "Near me");
    await page.getByRole("article").first().getByText(/\d+ m · South Wharf/).waitFor();
    assert.doesNotMatch(page.url(), /30\.3/);
  });

  await t.test("with suggestions, for shops, blogs and people", async (t) => {
    const page = await visit(t, server, "/app/");
    await field(page, "Search").first().fill("bridge noodels");
    await page.getByRole("option", { name: bridge }).click();
    await titled(page, bridge).waitFor();
    await see(page, "We now cook each bowl");
    await see(page, "Mon – Sun");
    await card(page, "50 to spend, for 45").waitFor();
    await page.getByRole("button", { name: /^[23] stars/ }).filter({ hasNotText: /0$/ }).first().click();
    await gone(card(page, "Worth the 6:30 alarm"));

    await page.goBack();
    await field(page, "Search").first().fill("best hotpot zzqxj");
    await page.keyboard.press("Enter");
    await see(page, "without “zzqxj”");
    await field(page, "Search").first().fill("noodle");
    await page.keyboard.press("Enter");
    await press(page, "People");
    await card(page, "noodle_scout").waitFor();
    await press(page, "Blogs");
    await follow(page, "Good soup, soft noodles");
    await press(page, /^Like, /);
    await titled(page, "Sign in").waitFor();
  });

  await t.test("the map, from a cluster to a shop", async (t) => {
    const page = await visit(t, server, "/app/");
    await follow(page, "Map");
    await page.locator(".cluster").first().waitFor();
    const before = await page.locator(".leaflet-control-scale-line").textContent();
    await page.getByRole("button", { name: /^\d+ shops$|^\d+$/ }).first().dispatchEvent("click");
    await gone(page.locator(".leaflet-control-scale-line", { hasText: new RegExp(`^${before}$`) }));

    await page.goto(`/app/search?q=${encodeURIComponent("Red Stove")}&view=map`);
    await page.getByTitle("红炉火锅 Red Stove Hotpot").press("Enter");
    await follow(page, "红炉火锅 Red Stove Hotpot");
    await titled(page, "Reviews").waitFor();
  });

  await t.test("and Back returns to its place in a list", async (t) => {
    const page = await visit(t, server, "/app/search");
    await see(page, "61 shops");
    await scrollToEnd(page);
    const far = page.getByRole("article").nth(35);
    await far.scrollIntoViewIfNeeded();
    const place = await page.evaluate(() => scrollY);
    await far.getByRole("link").click();
    await titled(page, "Reviews").waitFor();
    await press(page, "Back");
    await far.waitFor();
    await page.waitForFunction((place) => Math.abs(scrollY - place) < 5, place);
  });

  await t.test("by keyboard alone", async (t) => {
    const page = await visit(t, server, `/app/shops/${await server.shop()}`, { phone: phones.reader });
    await titled(page, bridge).waitFor();
    const unreached = await page.evaluateHandle(() => {
      const all = [...document.querySelectorAll<HTMLElement>("a, button, input, select")];
      const left = new Set(all.filter((control) => control.checkVisibility()));
      addEventListener("focusin", ({ target }) => left.delete(target as HTMLElement));
      return left;
    });
    const controls = await unreached.evaluate((left) => left.size);
    for (let i = 0; i < controls + 5; i++) await page.keyboard.press("Tab");
    assert.ok(controls > 30);
    assert.deepEqual(await unreached.evaluate((left) => [...left].map((control) => control.outerHTML)), []);

    await button(page, "Report").first().press("Enter");
    await page.getByRole("dialog").waitFor();
    await page.waitForFunction(() => document.activeElement?.closest("[role=dialog]"));
    await page.keyboard.press("Escape");
    await page.waitForFunction(() => document.activeElement?.textContent === "Report");
  });

  await t.test("in Chinese and in the dark, by the switches, refusals included", async (t) => {
    const page = await visit(t, server, "/app/sign-in");
    await press(page, "Dark colours");
    await press(page, "中文");
    await page.reload();
    await page.getByRole("textbox").first().fill("12");
    await press(page, "获取验证码");
    assert.match((await page.getByRole("alert").textContent()) ?? "", /^\P{ASCII}+$/u);
    assert.equal(await page.locator("html").getAttribute("data-mantine-color-scheme"), "dark");
  });

  await t.test("a shared link carries its title, text and picture, all as text", async (t) => {
    const html = async (path: string) => (await fetch(`${server.root}/app/${path}`)).text();
    const shop = await html(`shops/${await server.shop()}`);
    assert.match(shop, /property="og:title" content="桥头面馆 Bridge Noodles"/);
    const picture = await fetch(/property="og:image" content="([^"]+)"/.exec(shop)?.[1] ?? "");
    assert.equal(picture.headers.get("Content-Type"), "image/jpeg");

    const friend = await server.signIn(phones.friend);
    const id = await server.publish(friend, `</title>${markup}`, `"><script>throw 2</script>`);
    assert.match(await html(`blogs/${id}`), /og:description" content="&#34;&gt;&lt;script&gt;/);
    const page = await visit(t, server, `/app/blogs/${id}`);
    await titled(page, `</title>${markup}`).waitFor();
    assert.equal(await page.locator("main img[src=x], main b").count(), 0);
    await server.delete(friend, id);
    assert.doesNotMatch(await html(`blogs/${id}`), /bold/);
  });
});

test("the NYC import, whose shops mostly have no photo, rating or hours", { skip: !process.env.TANDIAN_TEST_SHARED }, async (t) => {
  const flags = ["--dev", "--currency=USD", "--time-zone=America/New_York", "--phone-region=US"];
  const server = await Server.start(t, flags);
  await server.stop();
  server.command("import", "shops", ...flags.slice(1), join(process.env.TANDIAN_TEST_SHARED ?? "", "data/nyc-osm-restaurants.geojson"));
  await server.run();

  const page = await visit(t, server, "/app/", { geolocation: { latitude: 40.73, longitude: -73.99 }, permissions: ["geolocation"] });
  await link(page, "Italian").waitFor();
  await inspect(page, "nyc-home");
  await field(page, "Search").first().fill("best pizza near me");
  await page.keyboard.press("Enter");
  await press(page, "Near me");
  await page.getByRole("article").first().getByText(/\d mi/).waitFor();
  await inspect(page, "nyc-search");
  await press(page, "Map");
  await page.locator(".cluster").first().waitFor();
  await inspect(page, "nyc-map");
  await press(page, "List");
  await page.getByRole("article").first().getByRole("link").click();
  await link(page, "Write a review").waitFor();
  await see(page, "No reviews yet");
  await inspect(page, "nyc-shop");
});
