import type { ConformOptions } from "../conformance/conform.ts";
import type { ConformResult } from "../conformance/result.ts";

export type { CaseResult } from "../conformance/result.ts";
export type { ConformOptions, ConformResult };

/** Starts the command once for each conformance case, as the AM of a live cluster, and judges it. */
export async function conform(options: ConformOptions): Promise<ConformResult> {
  return (await import("../conformance/conform.ts")).conform(options);
}
