import type { Lifecycle } from "../../shared/protocol/lifecycle.ts";
import { appLifecycle } from "../../shared/protocol/lifecycles/app.ts";
import { attemptLifecycle } from "../../shared/protocol/lifecycles/attempt.ts";
import { rmContainerLifecycle } from "../../shared/protocol/lifecycles/rm-container.ts";
import { rmNodeLifecycle } from "../../shared/protocol/lifecycles/rm-node.ts";
import { nmContainerLifecycle } from "../nm/container-lifecycle.ts";

export const LIFECYCLES = [
  rmContainerLifecycle,
  appLifecycle,
  attemptLifecycle,
  rmNodeLifecycle,
  nmContainerLifecycle,
] as Lifecycle<string, string>[];

/** By machine, and then by `EVENT at STATE`, how often each pair that it declares was met. */
export type PairCounts = Record<string, Record<string, number>>;

/** Counts since `before`, or else since this thread began. */
export function pairsReached(before?: PairCounts): PairCounts {
  return Object.fromEntries(
    LIFECYCLES.map((lifecycle) => {
      const { id } = lifecycle.machine;
      const pairs = lifecycle.states.flatMap((state) =>
        lifecycle.events
          .filter((event) => lifecycle.outcome(state, event) !== "invalid")
          .map((event) => {
            const pair = `${event} at ${state}`;
            return [pair, lifecycle.reached(state, event) - (before?.[id]?.[pair] ?? 0)];
          }),
      );
      return [id, Object.fromEntries(pairs)];
    }),
  );
}
