import type { ChaosOptions, ChaosResult } from "../chaos/search.ts";

export type { ChaosFailure, ChaosOptions, ChaosProgress, ChaosResult } from "../chaos/search.ts";

/**
 * Runs random fault schedules and shrinks what fails, as `usurp chaos` does.
 *
 * @example
 * const { failures } = await chaos({ seeds: 1000, set: { policy: "./mine.js" }, failOn: ["loop"] });
 */
export async function chaos(options: ChaosOptions): Promise<ChaosResult> {
  const { searchChaos } = await import("../chaos/search.ts");
  return searchChaos(options);
}
