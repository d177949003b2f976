import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";

const docs = readdirSync("docs").flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : []));

const linksIn = (page) =>
  [...readFileSync(page, "utf8").matchAll(/\]\(([^)#:]+)(?:#[^)]*)?\)/g)].map(([, target]) =>
    join(dirname(page), target),
  );

test.each(["README.md", ...docs])("every link in %s leads to a file", (page) => {
  expect(linksIn(page).filter((target) => !existsSync(target))).toEqual([]);
});

test("the README lists every page", () => {
  expect(docs.filter((page) => !linksIn("README.md").includes(page))).toEqual([]);
});
