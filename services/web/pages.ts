/** The pages that are saved as one file. */
import { writeFileSync } from "node:fs";
import type { Event } from "../../shared/protocol/events.ts";
import { InputError } from "../../shared/scenario/input-error.ts";
import type { Scenario } from "../../shared/scenario/model.ts";
import { Checker } from "../checker/checker.ts";
import { pageHtml } from "./html.ts";
import { REPORT_LIMITS, Recorder } from "./recorder.ts";
import type { ComparisonView } from "./view.ts";

/** Checks the run again as it goes, so that the page shows only what the log bears out. */
export function reportHtml(scenario: Scenario, events: Iterable<Event>): string {
  const checker = new Checker(scenario);
  const recorder = new Recorder(checker, REPORT_LIMITS);
  for (const event of events) {
    recorder.observe(event);
    checker.observe(event);
  }
  return pageHtml({
    kind: "run",
    run: { summary: checker.summary({ wallMs: 0 }), timeline: recorder.timeline() },
  });
}

export function writeComparePage(file: string, comparison: ComparisonView): void {
  writePage(file, pageHtml({ kind: "compare", comparison }));
}

export function writePage(file: string, html: string): void {
  try {
    writeFileSync(file, html);
  } catch (error) {
    throw new InputError(`cannot write ${file} (${(error as NodeJS.ErrnoException).code})`);
  }
}
