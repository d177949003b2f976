import { NameMap } from "../../../shared/name-map.ts";
import { ExitStatus, isBlameless } from "../../../shared/protocol/exit-status.ts";
import { type AttemptEventType, attemptLifecycle } from "../../../shared/protocol/lifecycles/attempt.ts";
import type { ContainerStatus } from "../../../shared/protocol/records.ts";
import type { ActiveRm } from "../active-rm.ts";
import type { Container } from "../ledger/container.ts";
import type { App } from "./app.ts";
import { askForAm, withdrawAsks } from "./ask-table.ts";
import { Attempt, type AttemptRecord } from "./attempt.ts";
import { Mailbox } from "./mailbox.ts";

/** Starts each app's AM, watches it, and starts another when it dies. */
export class Attempts {
  readonly #rm: ActiveRm;
  readonly #byId = new NameMap<Attempt>();

  constructor(rm: ActiveRm) {
    this.#rm = rm;
  }

  get(id: string): Attempt | undefined {
    return this.#byId.get(id);
  }

  all(): Iterable<Attempt> {
    return this.#byId.values();
  }

  start(app: App, number: number): void {
    const attempt = this.#open(app, number);
    this.step(attempt, app.unmanaged ? "UNMANAGED" : "SCHEDULE");
    if (app.unmanaged)
      this.#save(attempt, () => this.step(attempt, "SAVED") && this.#rm.apps.answerSubmitters(app));
    else askForAm(this.#rm, attempt);
  }

  recover(app: App, record: AttemptRecord | undefined): void {
    app.failures = record?.failures ?? 0;
    if (!record || record.ended) {
      this.start(app, (record?.number ?? 0) + 1);
      return;
    }
    const attempt = this.#open(app, record.number);
    this.step(attempt, "RECOVER");
    attempt.amGrant = record.container;
    if (!record.container) return;
    this.#rm.admission.force(app);
    this.#rm.recovery.expect(app, record.container.id, record.container.nodeId);
  }

  #open(app: App, number: number): Attempt {
    const attempt = new Attempt(app, number, this.#rm.epoch, this.#rm.context.now());
    app.attempt = attempt;
    this.#byId.set(attempt.id, attempt);
    return attempt;
  }

  #save(attempt: Attempt, stored: () => void): void {
    const { app, number, amGrant: container } = attempt;
    if (app.outcome) return;
    const record = { number, failures: app.failures, container, ended: app.attempt !== attempt };
    this.#rm.durable.put("attempt", app.id, record, stored);
  }

  amGranted(attempt: Attempt, container: Container): void {
    attempt.amContainer = container;
    attempt.amGrant = this.#rm.containers.fetch(container);
    this.step(attempt, "CONTAINER_ALLOCATED");
    this.#save(attempt, () => this.step(attempt, "SAVED") && this.#launch(attempt, container));
  }

  #launch(attempt: Attempt, { grant, node }: Container): void {
    const { caller, context } = this.#rm;
    const { app } = attempt;
    const work = app.record.submission.am?.work;
    if (!work) return;
    attempt.launch = caller.call(
      node.address,
      "startContainers",
      { containers: [{ container: grant, work }] },
      (answer) => {
        const error = answer.error ?? answer.body.failedRequests[0]?.error;
        if (error) {
          const exit = error.name === "InvalidContainerException" ? ExitStatus.ABORTED : ExitStatus.INVALID;
          this.fail(attempt, exit, `The AM could not be started: ${error.message}`);
        } else if (this.step(attempt, "LAUNCHED")) attempt.heardMs = context.now();
      },
    );
  }

  amEnded({ attempt }: App, { containerId, exitStatus, diagnostics }: ContainerStatus): void {
    if (attempt?.amGrant?.id !== containerId) return;
    this.fail(
      attempt,
      exitStatus,
      `The AM exited with status ${exitStatus}${diagnostics && `: ${diagnostics}`}`,
    );
  }

  expire(cutoffMs: number): void {
    for (const attempt of this.#byId.values()) {
      const watched = attempt.registered || attempt.state === "LAUNCHED";
      if (watched && attempt.heardMs < cutoffMs) this.fail(attempt, ExitStatus.INVALID, "The AM fell silent");
    }
  }

  /** The AM is gone. Unless it had finished, the app goes on with a new attempt or fails. */
  fail(attempt: Attempt, exit: number, diagnostics: string): void {
    const { apps } = this.#rm;
    const { app } = attempt;
    if (app.outcome) {
      this.stop(app, exit);
      return;
    }
    if (!isBlameless(exit)) app.failures++;
    const most = this.#mostAttempts(app);
    const retry = most > 1 && app.failures < most;
    this.#end(attempt, "FAIL", exit);
    this.#endContainers(app, retry && app.keepsContainers);
    if (!retry) {
      apps.fail(app, `${diagnostics} (attempt ${attempt.number}, with ${most} allowed)`);
      return;
    }
    apps.step(app, "ATTEMPT_FAILED");
    this.#save(attempt, () => app.outcome || this.start(app, attempt.number + 1));
  }

  #mostAttempts({ unmanaged, record }: App): number {
    const { maxAttempts, attemptsCeiling } = this.#rm.settings.cluster;
    const asked = record.submission.maxAppAttempts ?? 0;
    return unmanaged ? 1 : Math.min(asked > 0 ? asked : maxAttempts, attemptsCeiling);
  }

  /** Ends all that is left of an app whose outcome is decided. */
  stop(app: App, exit: number): void {
    if (app.attempt) this.#end(app.attempt, "KILL", exit);
    this.#endContainers(app, false);
    this.#rm.apps.attemptOver(app);
  }

  #end(attempt: Attempt, event: "FAIL" | "KILL", exit: number): void {
    const { caller, server, context } = this.#rm;
    attempt.app.attempt = undefined;
    attempt.app.blockedBy = undefined;
    attempt.endedMs = context.now();
    attempt.nodeNews = undefined;
    this.#byId.delete(attempt.id);
    server.forget(attempt.id);
    if (attempt.launch !== undefined) caller.abandon(attempt.launch);
    withdrawAsks(this.#rm, attempt);
    this.step(attempt, event, exit);
    attempt.app.endedAttempts.push(attempt.report);
  }

  #endContainers(app: App, keepRunning: boolean): void {
    const { containers } = this.#rm;
    for (const container of app.containers()) {
      const kept = keepRunning && container.state === "RUNNING" && !container.am;
      if (!kept) containers.kill(container, ExitStatus.ABORTED, "Its attempt ended");
    }
    const { unheard } = app.mailbox;
    app.mailbox = new Mailbox();
    if (keepRunning) for (const status of unheard) app.mailbox.complete(status);
    else containers.acknowledge(unheard);
  }

  step(attempt: Attempt, event: AttemptEventType, exit?: number): boolean {
    const { context } = this.#rm;
    if (!attemptLifecycle.fire(attempt, event, context)) return false;
    context.emit({
      type: "attempt",
      app: attempt.app.id,
      attempt: attempt.number,
      state: attempt.state,
      exit,
    });
    return true;
  }
}
