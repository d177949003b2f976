/** When demand stops changing, preemption should stop. */
import { formatMemory } from "../../../shared/format/units.ts";
import type { AppAccount, Warning } from "../books/accounts.ts";
import type { Books } from "../books/books.ts";
import { finding } from "../remarks.ts";

/** How often an app must win back all that it lost, and lose again. */
const CYCLES = 2;

/** Asking again for what was taken is no change of demand; asking for more than ever is. */
export function noteDemand(books: Books, { churn, usedMb, pendingMb }: AppAccount): void {
  if (usedMb + pendingMb <= churn.peakDemandMb) return;
  churn.peakDemandMb = usedMb + pendingMb;
  books.calm++;
}

export function noteGain({ churn }: AppAccount): void {
  churn.regained = true;
}

/** Call it while the app still has the container. */
export function noteLoss(books: Books, app: AppAccount, cause: Warning): void {
  const { churn, name, usedMb } = app;
  if (churn.calm !== books.calm) {
    Object.assign(churn, { calm: books.calm, cycles: 0 });
  } else if (!churn.regained) return;
  else if (usedMb >= churn.levelMb && ++churn.cycles === CYCLES) {
    const cycle = `lost room for ${cause.for ?? "others"} and got back to ${formatMemory(usedMb)}`;
    finding(books, "loop", books.nowMs, () => `${name} has twice ${cycle}, with no change in demand`);
  }
  churn.levelMb = usedMb;
  churn.regained = false;
}
