import { ExitStatus } from "../../shared/protocol/exit-status.ts";
import { parseContainerId } from "../../shared/protocol/ids.ts";
import type { ContainerStatus, Container as Grant } from "../../shared/protocol/records.ts";
import { patience } from "../../shared/runtime/actor.ts";
import type { ActiveRm } from "./active-rm.ts";
import type { App } from "./apps/app.ts";
import type { Node } from "./ledger/node.ts";

/**
 * A new RM has its apps from the journal, their containers from the NMs, and their asks from the AMs, in any
 * order. This joins the three, so that every container an AM holds is either found or reported as lost.
 */
export class Recovery {
  /** While true nothing is placed or preempted, since the books are not yet complete. */
  waiting = false;
  readonly #rm: ActiveRm;
  /** Whether a node that has yet to register may still bring containers. */
  #open = false;
  /** By host, then by container id: what an app believes that it has on a node that has yet to register. */
  readonly #awaited = new Map<string, Map<string, App>>();
  readonly #released = new Set<string>();

  constructor(rm: ActiveRm) {
    this.#rm = rm;
  }

  start(): void {
    const { epoch, settings, context, apps, ledger } = this.#rm;
    if (epoch === 0) return;
    this.waiting = true;
    this.#open = true;
    apps.recover();
    this.#rm.after(patience(context, settings.cluster.recoveryWaitMs), () => {
      this.waiting = false;
      ledger.version++;
      this.#rm.admission.review();
    });
    this.#rm.after(patience(context, settings.cluster.nodeExpiryMs), () => {
      this.#open = false;
      this.#released.clear();
      for (const host of [...this.#awaited.keys()]) this.giveUpOn(host);
    });
  }

  /** The app believes that it has this container. */
  expect(app: App, id: string, host: string): void {
    if (this.#rm.containers.get(id) || parseContainerId(id)?.app !== app.id) return;
    if (!this.#open || this.#rm.nodes.get(host)) {
      this.#lose(app, id, host);
      return;
    }
    const onHost = this.#awaited.get(host) ?? new Map<string, App>();
    this.#awaited.set(host, onHost.set(id, app));
  }

  /** Remembers the release of a container that has yet to be reported. */
  release(id: string): void {
    if (this.#open) this.#released.add(id);
  }

  /** Takes on a container from a node's first report, and says whether it had a live owner. */
  recover(node: Node, grant: Grant, status: ContainerStatus): boolean {
    const { apps, containers, admission } = this.#rm;
    const app = apps.get(grant.containerToken.app);
    if (!this.#open || !app || !this.#owns(app, grant)) return false;
    const known = this.#awaited.get(node.id)?.delete(grant.id) ?? false;
    admission.force(app);
    const container = containers.adopt(grant, app, node);
    if (container.am && app.attempt) app.attempt.amContainer = container;
    if (status.state === "COMPLETE") {
      containers.finished(node, status);
      return true;
    }
    containers.running(container);
    if (this.#released.delete(grant.id))
      containers.end(container, "RELEASED", ExitStatus.ABORTED, "Released");
    else if (!known && !container.am && app.attempt?.registered) app.mailbox.inherit(container);
    return true;
  }

  #owns({ attempt, keepsContainers }: App, { id, containerToken }: Grant): boolean {
    if (containerToken.am) return attempt?.amGrant?.id === id;
    return keepsContainers || parseContainerId(id)?.attempt === attempt?.number;
  }

  /** The host has reported all that it runs, or never will. */
  giveUpOn(host: string): void {
    const onHost = this.#awaited.get(host) ?? [];
    this.#awaited.delete(host);
    for (const [id, app] of onHost) if (this.#rm.apps.get(app.id)) this.#lose(app, id, host);
  }

  #lose(app: App, id: string, node: string): void {
    const { containers, attempts } = this.#rm;
    const am = app.attempt?.amGrant?.id === id;
    containers.lose(id, app, node, am);
    const diagnostics = "Not found after the RM restarted";
    const status: ContainerStatus = {
      containerId: id,
      state: "COMPLETE",
      exitStatus: ExitStatus.ABORTED,
      diagnostics,
    };
    if (am) attempts.amEnded(app, status);
    else app.mailbox.complete(status);
  }
}
