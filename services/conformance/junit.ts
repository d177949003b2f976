import { describeBreach } from "./describe.ts";
import type { CaseResult, ConformResult } from "./result.ts";

/** XML 1.0 cannot hold most control characters, even escaped. */
const escaped = (text: string) =>
  text
    .replace(/(?![\t\n\r])[\p{Cc}\p{Cs}\p{Noncharacter_Code_Point}]/gu, "\uFFFD")
    .replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);

function element(name: string, attributes: Record<string, string | number>, content = ""): string {
  const written = Object.entries(attributes).map(([key, value]) => ` ${key}="${escaped(`${value}`)}"`);
  return `<${name}${written.join("")}>${content}</${name}>`;
}

/** JUnit has no warnings, so they pass, with their text as output. A known failure counts as skipped. */
function outcome(
  result: CaseResult,
  fixed: boolean,
): { tag: "failure" | "skipped"; message: string } | undefined {
  const { verdict, known, breaches, reason = "" } = result;
  if (fixed) return { tag: "failure", message: "it is listed as a known failure, but no longer fails" };
  if (verdict === "skipped") return { tag: "skipped", message: reason };
  if (verdict !== "fail") return undefined;
  const message = breaches.map((breach) => `rule ${breach.rule}: ${breach.message}`).join("; ");
  return known ? { tag: "skipped", message: `known failure: ${message}` } : { tag: "failure", message };
}

export function junitXml({ cases, fixed, wallMs }: ConformResult): string {
  const counts = { failure: 0, skipped: 0 };
  const lines = cases.map((result) => {
    const { id, breaches, output } = result;
    const ending = outcome(result, fixed.includes(id));
    const details = escaped(breaches.flatMap(describeBreach).join("\n"));
    if (ending) counts[ending.tag]++;
    const content = [
      ending
        ? element(ending.tag, { message: ending.message }, details)
        : details && element("system-out", {}, details),
      output && element("system-err", {}, escaped(output)),
    ];
    const classname = `conformance.${id.split(".")[0]}`;
    return `${element("testcase", { classname, name: id, time: result.wallMs / 1000 }, content.join(""))}\n`;
  });
  const totals = { tests: cases.length, failures: counts.failure, errors: 0, skipped: counts.skipped };
  const suite = element(
    "testsuite",
    { name: "usurp conform", ...totals, time: wallMs / 1000 },
    `\n${lines.join("")}`,
  );
  return `<?xml version="1.0" encoding="UTF-8"?>\n${element("testsuites", totals, `\n${suite}\n`)}\n`;
}
