import { ExitStatus } from "../../shared/protocol/exit-status.ts";
import type { ActiveRm } from "./active-rm.ts";
import type { App } from "./apps/app.ts";
import type { Container, Notice } from "./ledger/container.ts";
import { fits } from "./ledger/tally.ts";
import { isPolicyNotice } from "./policy.ts";

/** Warnings, cancels and kills, for every policy and for the RM's own reasons. */
export class Notices {
  readonly #rm: ActiveRm;
  readonly #observed = new WeakSet<Container>();

  constructor(rm: ActiveRm) {
    this.#rm = rm;
  }

  warn(container: Container, notice: Notice): void {
    if (container.notice || container.status) return;
    const { app } = container;
    this.#rm.ledger.mark(container, notice);
    this.#rm.ledger.version++;
    app.warned.add(container);
    app.mailbox.warn(container);
    this.#log("notice", container, notice);
  }

  /** Records, once, that a policy would have warned the container. */
  observe(container: Container, notice: Notice): void {
    if (this.#observed.has(container)) return;
    this.#observed.add(container);
    this.#log("observed", container, notice);
  }

  #log(type: "notice" | "observed", { id }: Container, notice: Notice): void {
    const { reason, contract, deadlineMs: deadline } = notice;
    this.#rm.context.emit({
      type,
      container: id,
      reason,
      contract,
      for: notice.for?.path,
      forApp: notice.forApp?.id,
      deadline,
    });
  }

  cancel(container: Container): void {
    const { notice, id, app } = container;
    if (!notice) return;
    this.settle(container);
    if (this.#rm.settings.notices === "full") app.mailbox.cancel(container);
    this.#rm.context.emit({ type: "cancel", container: id, reason: notice.reason, for: notice.for?.path });
  }

  /** For a victim that is about to go. */
  logClaimant(container: Container): void {
    const app = this.#newClaimantOf(container);
    if (app)
      this.#rm.context.emit({ type: "reassign", container: container.id, for: app.queue, forApp: app.id });
  }

  #newClaimantOf(container: Container): App | undefined {
    return isPolicyNotice(container.notice) ? this.#rm.scheduling.policy.claimantOf?.(container) : undefined;
  }

  /** Lifts the notice without a word. */
  settle(container: Container): void {
    this.#rm.ledger.mark(container, undefined);
    this.#rm.ledger.version++;
    container.app.warned.delete(container);
    container.app.mailbox.lift(container);
  }

  /** The only way to status -102, so no kill comes without a notice, before its deadline or after its cancel. */
  kill(container: Container): boolean {
    const { notice } = container;
    if (!notice || this.#rm.context.now() < notice.deadlineMs) return false;
    const queue = this.#newClaimantOf(container)?.queue ?? notice.for?.path;
    const purpose = queue ? ` for ${queue}` : "";
    this.#rm.containers.kill(container, ExitStatus.PREEMPTED, `Preempted${purpose} (${notice.reason})`);
    return true;
  }

  /** An imposed notice has no claim to judge a substitute by, so any container as large will do. */
  acceptSubstitute({ app, size }: Container): void {
    for (const container of app.warned) {
      const { reason, contract } = container.notice ?? {};
      if (reason !== "injected" || contract !== "negotiable" || !fits(container.size, size)) continue;
      this.cancel(container);
      return;
    }
  }

  /** Takes a container whatever the policy thinks, unless the notice is cancelled first. */
  impose(container: Container, notice: Notice, cancelAfterMs: number | undefined): void {
    this.warn(container, notice);
    const whileStanding = (delayMs: number, act: () => void) => {
      if (delayMs === 0) act();
      else this.#rm.after(delayMs, () => container.notice === notice && act());
    };
    if (cancelAfterMs !== undefined) whileStanding(cancelAfterMs, () => this.cancel(container));
    whileStanding(notice.deadlineMs - this.#rm.context.now(), () => this.kill(container));
  }
}
