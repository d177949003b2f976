import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packagePath } from "../../../shared/package-path.ts";
import { BLOCK_REASONS, NOTICE_REASONS } from "../../../shared/protocol/events.ts";
import { FINDINGS, VIOLATIONS } from "../../../shared/protocol/rule-names.ts";
import { Log } from "./log.ts";

const summary = new Log().summary();
const fields = [summary, summary.preemption, summary.queues.root, summary.jobs.etl].flatMap(Object.keys);

test.each([
  ["results.md", [...VIOLATIONS, ...FINDINGS, ...fields]],
  ["explain.md", BLOCK_REASONS],
  ["events.md", NOTICE_REASONS],
])("%s names each rule, field and reason", (page, names) => {
  const text = readFileSync(packagePath(`docs/${page}`), "utf8");
  expect(names.filter((name) => !text.includes(`\`${name}\``))).toEqual([]);
});
