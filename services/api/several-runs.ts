import { join } from "node:path";
import type { Verdict } from "../checker/summary.ts";
import { claimFolder } from "../cluster/run-folder.ts";

/** For a command that makes several runs: claims `out`, and names a run folder in it for each. */
export function subfolders(out: string | undefined): (index: number, label: string) => string | undefined {
  if (out === undefined) return () => undefined;
  claimFolder(out);
  return (index, label) => join(out, `${index + 1}-${label.replace(/[^\w.=-]+/g, "-").slice(0, 60)}`);
}

export function worstOf(verdicts: readonly Verdict[]): Verdict {
  return verdicts.includes("fail") ? "fail" : verdicts.includes("unknown") ? "unknown" : "pass";
}
