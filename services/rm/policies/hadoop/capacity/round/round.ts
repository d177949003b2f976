/** One round of Hadoop's ProportionalCapacityPreemptionPolicy, as a function of a snapshot. */
import type { HadoopPreemption, PreemptionSettings } from "../../../../../../shared/scenario/model.ts";
import type { Jitter } from "../jitter.ts";
import { selectByPriority } from "./select-by-priority.ts";
import { selectForReservations } from "./select-for-reservations.ts";
import { selectNewest } from "./select-newest.ts";
import { selectWithinQueues } from "./select-within-queue.ts";
import { type Pick, Selection } from "./selection.ts";
import type { Occupant, Snapshot } from "./snapshot.ts";

export function selectVictims(snapshot: Snapshot, tuning: HadoopPreemption): Selection {
  const selection = new Selection(snapshot, tuning);
  if (tuning.queuePriority.enabled) selectByPriority(selection);
  if (tuning.selectReserved) selectForReservations(selection);
  selectNewest(selection, { gross: tuning.balanceReserved, balance: false });
  if (tuning.balance.enabled) selectNewest(selection, { gross: false, balance: true });
  if (tuning.intraQueue.enabled) selectWithinQueues(selection);
  return selection;
}

export interface Verdict {
  readonly occupant: Occupant;
  readonly pick: Pick;
  readonly action: "warn" | "kill";
  readonly graceMs: number;
}

/** Who has been warned, and when. A container dies only if a round picks it again after the wait. */
export class Marks {
  private readonly warnedAtMs = new Map<string, number>();
  private readonly jitter: Jitter | undefined;

  constructor(jitter?: Jitter) {
    this.jitter = jitter;
  }

  judge({ picks, snapshot: { nowMs } }: Selection, settings: PreemptionSettings): Verdict[] {
    const verdicts: Verdict[] = [];
    for (const [occupant, pick] of picks) {
      const graceMs = pick.reason === "balance" ? settings.hadoop.balance.graceMs : settings.graceMs;
      const warnedAtMs = this.warnedAtMs.get(occupant.id);
      if (warnedAtMs === undefined) {
        this.warnedAtMs.set(occupant.id, nowMs);
        this.jitter?.warned(nowMs);
        verdicts.push({ occupant, pick, graceMs, action: "warn" });
      } else if (this.hasWaited(warnedAtMs, graceMs, nowMs)) {
        this.warnedAtMs.delete(occupant.id);
        verdicts.push({ occupant, pick, graceMs, action: "kill" });
      }
    }
    return verdicts;
  }

  private hasWaited(warnedAtMs: number, graceMs: number, nowMs: number): boolean {
    const dueMs = warnedAtMs + graceMs;
    return dueMs === nowMs ? !this.jitter?.wasSlow(warnedAtMs) : dueMs < nowMs;
  }

  /** Forgets old marks, and returns their ids. It ignores the balance selector's longer wait, as Hadoop does. */
  expire(nowMs: number, graceMs: number): string[] {
    if (this.warnedAtMs.size === 0) return [];
    const stale = [...this.warnedAtMs].filter(([, atMs]) => atMs + 2 * graceMs < nowMs).map(([id]) => id);
    for (const id of stale) this.warnedAtMs.delete(id);
    return stale;
  }
}
