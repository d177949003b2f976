import { expect, test } from "vitest";
import { CONTENDED, HOSTILE } from "../services/web/cluster.ts";
import { usurp } from "../support/cli.ts";
import { PATIENTLY } from "../support/nats.ts";
import { card, pixelsOf } from "./browser.ts";
import { open, REPORT, SCENARIO } from "./saved-page.ts";

const NODES = "Containers on each node";
const QUEUES = "Use against guarantee";

test("a report shows the run, keeps hostile names as text, and asks the network for nothing", async () => {
  const { page, requested, url } = await open(REPORT);
  expect(await page.locator("h1").textContent()).toBe(HOSTILE);
  expect(await card(page, "Apps").innerText()).toContain(HOSTILE);
  expect(await card(page, "Who lost what to whom").innerText()).toMatch(
    /root\.batch\s+root\.serve\.web\s+2 GB\s+–\s+2/,
  );
  expect(await card(page, "Faults, findings and violations").innerText()).toMatch(/0:50\s+kill nm:n1/);
  for (const color of ["warn", "bad"]) expect(await pixelsOf(page, NODES, color)).toBeGreaterThan(50);
  expect(await pixelsOf(page, NODES, "good")).toBe(0);
  expect(await page.locator("img").count()).toBe(0);
  expect(requested).toEqual([url]);

  await page.emulateMedia({ colorScheme: "dark" });
  await expect.poll(() => pixelsOf(page, NODES, "lane"), PATIENTLY).toBeGreaterThan(100);
});

test("no name can turn around the text after it", async () => {
  const [name, queue, node] = ["app\\\u202e", "queue\u2067", "node\u200f"];
  const { page } = await open(REPORT, {
    name,
    cluster: { nodes: [{ name: node, memory: "4GB" }] },
    scheduler: { queues: { [queue]: {} } },
    apps: [{ name, queue, tasks: [{ duration: "1m" }] }],
  });
  await card(page, NODES)
    .locator(".u-over")
    .click({
      position: { x: 200, y: (await card(page, NODES).locator(".u-over").boundingBox()).height * 0.8 },
    });
  await expect.poll(() => page.locator(".answer").textContent(), PATIENTLY).toContain("node\\u200f");
  expect(await card(page, "Apps").innerText()).toMatch(/app\\\\u202e.*queue\\u2067/s);
  expect(await page.content()).not.toMatch(/\p{Bidi_Control}/u);
});

test("a click on a container gives what explain gives", async () => {
  const { page, cwd } = await open(REPORT);
  const lanes = card(page, NODES).locator(".u-over");
  const { width, height } = await lanes.boundingBox();
  await lanes.click({ position: { x: width / 6, y: height * 0.1 } });
  const panel = page.getByRole("complementary");
  await expect.poll(() => panel.locator(".answer").textContent(), PATIENTLY).toContain(HOSTILE);
  await page.keyboard.press("Escape");
  await panel.waitFor({ state: "detached" });

  await page.getByRole("button", { name: "Next preemption" }).click();
  await panel
    .getByText(/was killed/)
    .first()
    .waitFor();
  const { stdout } = await usurp(["explain", "run", await panel.locator(".id").textContent(), "--json"], {
    cwd,
  });
  const { answer, history } = JSON.parse(stdout);
  expect(await panel.locator(".answer").textContent()).toBe(answer.join(" "));
  expect(await panel.locator(".history span").allTextContents()).toEqual(history.map(({ text }) => text));
});

test("a drag zooms every chart, and a double click zooms out", async () => {
  const { page } = await open(REPORT);
  const shown = () => page.locator("output strong").textContent();
  const chart = page.locator(".u-over").first();
  const { x, y, width } = await chart.boundingBox();
  const warnedPixels = await pixelsOf(page, NODES, "warn");
  await page.mouse.move(x + width / 4, y + 20);
  await page.mouse.down();
  await page.mouse.move(x + width / 2, y + 20, { steps: 4 });
  await page.mouse.up();
  await expect.poll(shown, PATIENTLY).toMatch(/^0:1[45].* to 0:(29|30)/);
  await expect.poll(() => pixelsOf(page, NODES, "warn"), PATIENTLY).toBeGreaterThan(3 * warnedPixels);
  await chart.dblclick();
  await expect.poll(shown, PATIENTLY).toBe("0:00 to 1:00");
});

test("compare writes its runs side by side", async () => {
  const { page } = await open([
    ["compare", "s.yaml", "--vary", "preemption.enabled=true,false", "--html", "page.html"],
  ]);
  expect(await card(page, "Containers killed").innerText()).toMatch(/true\s+2\s.*false\s+0/s);
});

test("conform writes what failed, and what to change", async () => {
  const { page } = await open([["conform", "--case", "basic.one-task", "--html", "page.html", "--", "true"]]);
  expect(await page.locator("header .badge").textContent()).toBe("fail");
  expect(await card(page, "Failed").innerText()).toMatch(/basic\.one-task.*What to change/s);
});

test("a zoomed chart is tall enough for what was in use as its range opens", async () => {
  const [hog, claimant] = CONTENDED.apps;
  const apps = [
    { ...hog, name: "hog", queue: "web" },
    { ...claimant, at: "55s" },
  ];
  const { page } = await open(REPORT, {
    ...SCENARIO,
    apps,
    faults: [{ at: "30s", do: "killApp", target: "am:hog" }],
  });
  await page.getByRole("button", { name: "Zoom in" }).click();
  await page.getByText("0:20 to 0:40").waitFor();
  expect(await pixelsOf(page, QUEUES, "series-1")).toBeGreaterThan(500);
  expect(await pixelsOf(page, QUEUES, "series-1", { topRows: 9 })).toBe(0);
});

test("the chart of work reads as the tile does", async () => {
  const { page } = await open(REPORT);
  const lost = await page.locator(".tile", { hasText: "Work lost" }).locator("strong").textContent();
  expect(lost).toMatch(/^\d+\.\d/);
  expect(await card(page, "Work saved and lost so far").innerText()).toContain(`${lost} lost`);
});

test("a large run has the story of each warned container, and an outline of the rest", async () => {
  const [hog, claimant] = CONTENDED.apps;
  const apps = [
    { ...hog, tasks: [{ count: 2200, duration: "forever" }] },
    { ...claimant, tasks: [{ count: 520, duration: "forever" }] },
  ];
  const { page } = await open(REPORT, { ...CONTENDED, until: "40s", cluster: { nodes: "2x1100GB" }, apps });
  const warned = card(page, "Warned containers");
  const rows = () => warned.locator("tbody tr").count();
  for (const shown of [50, 250, 500, 520]) {
    await warned.getByRole("button", { name: /^Show more/ }).click();
    await expect.poll(rows, PATIENTLY).toBe(shown);
  }
  await warned
    .getByRole("button", { name: /^container_/ })
    .last()
    .click();
  await page.locator(".answer").getByText("was killed").waitFor();

  const lanes = card(page, NODES).locator(".u-over");
  await lanes.click({ position: { x: 50, y: (await lanes.boundingBox()).height * 0.4 } });
  await page.getByText("Nobody asked for this container back.").waitFor();
});

test("each long table can be searched from the keyboard, and says when nothing is found", async () => {
  const { page } = await open(REPORT);
  const searches = [
    ["Queues", "WEB", 1],
    ["Apps", "=1+", 1],
    ["Warned containers", "serve.web", 2],
  ] as const;
  for (const [title, text, found] of searches) {
    await card(page, title).getByRole("searchbox").pressSequentially(text);
    await expect.poll(() => card(page, title).locator("tbody tr").count(), PATIENTLY).toBe(found);
    await page.keyboard.type("?");
    await card(page, title).getByText("None.").waitFor();
  }
});

test("the page says what the summary says of a run that only observes, and of an app that never came", async () => {
  const apps = [...CONTENDED.apps, { name: "late", queue: "batch", at: "1h" }];
  const preemption = { ...CONTENDED.preemption, observeOnly: true };
  const { page } = await open(REPORT, { ...SCENARIO, preemption, apps, faults: [] });
  expect(await page.locator(".tiles").innerText()).toContain("0 killed; 2 would have been warned");
  expect(await card(page, "Apps").innerText()).toMatch(/late.*not submitted/s);
});

test("two busy queues among many differ in colour", async () => {
  const queues = Object.fromEntries(Array.from({ length: 9 }, (_, index) => [`q${index}`, {}]));
  const apps = ["q0", "q8"].map((queue) => ({ ...CONTENDED.apps[1], queue }));
  const { page } = await open(REPORT, { ...SCENARIO, scheduler: { queues }, apps });
  const keys = card(page, QUEUES).locator("h3 i");
  expect(new Set(await keys.evaluateAll((all) => all.map(({ style }) => style.color))).size).toBe(2);
});

test("a double click on a container zooms out, though its first click opens the panel over it", async () => {
  const { page } = await open(REPORT);
  await page.getByRole("button", { name: "Zoom in" }).click();
  await page.getByText("0:20 to 0:40").waitFor();
  const { x, y, width, height } = await card(page, NODES).locator(".u-over").boundingBox();
  await page.mouse.click(x + width - 20, y + height * 0.4);
  await page.getByRole("complementary").waitFor();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await page.getByText("0:00 to 1:00").waitFor();
  await page.getByRole("complementary").waitFor({ state: "detached" });
});

test("the keyboard keeps its place when a button has nothing more to do", async () => {
  const { page } = await open(REPORT);
  await page.getByRole("button", { name: "Next preemption" }).press("Enter");
  await page.getByRole("button", { name: "Next preemption", disabled: true }).waitFor();
  await page.keyboard.press("Tab");
  expect(await page.locator(":focus").getAttribute("aria-label")).toBe("Earlier");
});
