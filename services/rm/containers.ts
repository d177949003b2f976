import { ContainerMap } from "../../shared/protocol/container-map.ts";
import type { ContainerState } from "../../shared/protocol/events.ts";
import { ExitStatus } from "../../shared/protocol/exit-status.ts";
import {
  type RmContainerEvent,
  rmContainerLifecycle,
} from "../../shared/protocol/lifecycles/rm-container.ts";
import type { ContainerStatus, Container as Grant } from "../../shared/protocol/records.ts";
import { NOTHING } from "../../shared/protocol/resource.ts";
import { patience } from "../../shared/runtime/actor.ts";
import type { ActiveRm } from "./active-rm.ts";
import type { App } from "./apps/app.ts";
import { logAsk } from "./apps/ask-table.ts";
import type { Ask, Locality } from "./ledger/ask.ts";
import { Container } from "./ledger/container.ts";
import type { Node } from "./ledger/node.ts";

type Ending = Extract<RmContainerEvent, "FINISHED" | "RELEASED" | "KILL" | "EXPIRE">;

type Logged = Pick<Container, "id" | "state" | "app" | "size" | "am" | "source"> & { node: Pick<Node, "id"> };

const SERIALS_PER_EPOCH = 2 ** 40;

/** How a victim ends, if its AM does not release it. */
const TAKEN: readonly number[] = [ExitStatus.PREEMPTED, ExitStatus.KILLED_BY_APPMASTER];

/** Every step of every container's life at the RM. All endings pass through `end`, and the first is final. */
export class Containers {
  readonly #rm: ActiveRm;
  /** The live ones, and ended ones until their NM and their AM have both acknowledged that. */
  readonly #byId = new ContainerMap<Container>();
  #granted = 0;

  constructor(rm: ActiveRm) {
    this.#rm = rm;
  }

  get(id: string): Container | undefined {
    return this.#byId.get(id);
  }

  grant(ask: Ask, node: Node, locality: Locality): Container {
    const { ledger, epoch, context, attempts } = this.#rm;
    const { app } = ask;
    const grant: Grant = {
      id: ask.attempt.nextContainerId(),
      nodeId: node.id,
      nodeAddress: node.address,
      rack: node.rack,
      resource: ask.size,
      priority: ask.priority,
      allocationRequestId: ask.requestId,
      containerToken: {
        app: app.id,
        epoch,
        nodeLife: node.life,
        am: ask.am,
        serial: epoch * SERIALS_PER_EPOCH + ++this.#granted,
        grantedMs: context.now(),
        expiresMs: 0,
      },
    };
    const container = this.adopt(grant, app, node);
    container.source = { ask, locality };
    ask.unfetched++;
    ask.addToPlaces(node, locality, -1);
    ledger.setCount(ask, ask.count - 1);
    this.#step(container, "START");
    if (ask.am) attempts.amGranted(ask.attempt, container);
    else app.mailbox.grant(container);
    return container;
  }

  /** Enters a container in the books, still NEW. */
  adopt(grant: Grant, app: App, node: Node): Container {
    const { ledger } = this.#rm;
    const account = ledger.account(app, node.partition.label);
    const container = new Container(grant, account, node, grant.containerToken.am ?? false);
    this.#byId.add(container);
    ledger.addContainer(container);
    if (!app.nodes.has(node)) node.apps++;
    app.nodes.add(node);
    return container;
  }

  /** Hands the grant out. From here on a kill gives no demand back: the AM must ask again. */
  fetch(container: Container): Grant {
    const { context, settings } = this.#rm;
    this.#step(container, "ACQUIRED");
    this.#takeSource(container);
    container.grant.containerToken.expiresMs =
      context.now() + patience(context, settings.cluster.allocationExpiryMs);
    return container.grant;
  }

  running(container: Container): void {
    this.#step(container, container.state === "NEW" ? "RECOVER" : "LAUNCHED");
  }

  /** The NM's word that the process is gone. If the RM had ended the container, this only frees the node. */
  finished(node: Node, status: ContainerStatus): void {
    const id = status.containerId;
    const container = this.#byId.get(id);
    node.confirmKill(id);
    if (container?.node !== node) {
      node.letForget(id);
      return;
    }
    this.end(container, "FINISHED", status.exitStatus, status.diagnostics);
    this.confirm(container);
  }

  /** The container's process is gone, or its node is. */
  confirm(container: Container): void {
    container.awaitsNm = false;
    this.#rm.ledger.vacate(container);
    this.#forgetIfSettled(container);
  }

  /** Does nothing to a container that has already ended. */
  kill(container: Container, exitStatus: number, diagnostics: string): void {
    if (!container.status) this.end(container, "KILL", exitStatus, diagnostics);
  }

  end(container: Container, ending: Ending, exitStatus: number, diagnostics: string): void {
    const { ledger, notices, attempts, scheduling } = this.#rm;
    const { id: containerId, app, node, state: before, notice } = container;
    if (notice && (ending === "RELEASED" || TAKEN.includes(exitStatus))) notices.logClaimant(container);
    if (!this.#step(container, ending, exitStatus)) return;
    const status: ContainerStatus = { containerId, state: "COMPLETE", exitStatus, diagnostics };
    container.status = status;
    if (notice) notices.settle(container);
    ledger.removeContainer(container);
    this.#charge(container, exitStatus === ExitStatus.PREEMPTED);

    // A grant that was handed out may be on its way to the NM, which must know to turn it away.
    container.awaitsNm = before !== "ALLOCATED";
    if (container.awaitsNm && ending !== "FINISHED") node.orderKill({ containerId, exitStatus, diagnostics });
    if (before !== "RUNNING") ledger.vacate(container);

    // As in YARN, the AM hears even of a grant that it never fetched.
    container.awaitsAm = !container.am;
    if (container.awaitsAm) app.mailbox.complete(status);
    if (before === "ALLOCATED") this.#restore(container);
    this.#forgetIfSettled(container);

    if (ending === "RELEASED" && !notice) notices.acceptSubstitute(container);
    scheduling.ended(container, notice);
    if (container.am) attempts.amEnded(app, status);
  }

  /** The AM never saw the grant, so it will not ask again: the rows that the grant used go back. */
  #restore(container: Container): void {
    const source = this.#takeSource(container);
    if (source?.ask.attempt.state !== "RUNNING") return;
    const { ask, locality } = source;
    ask.addToPlaces(container.node, locality, 1);
    this.#rm.ledger.setCount(ask, ask.count + 1);
    logAsk(this.#rm.context, ask, container.id);
  }

  #takeSource(container: Container): Container["source"] {
    const { source } = container;
    container.source = undefined;
    if (source) source.ask.unfetched--;
    return source;
  }

  #charge({ app, size, am, grantedMs }: Container, preempted: boolean): void {
    const ageMs = this.#rm.context.now() - grantedMs;
    app.spent.add(size, ageMs);
    if (!preempted) return;
    app.preempted.resource.add(size, 1);
    app.preempted.spent.add(size, ageMs);
    if (am) app.preempted.ams++;
  }

  /** The AM has these completions, or is no longer there to want them. */
  acknowledge(statuses: readonly ContainerStatus[]): void {
    for (const { containerId } of statuses) {
      const container = this.#byId.get(containerId);
      if (!container) continue;
      container.awaitsAm = false;
      this.#forgetIfSettled(container);
    }
  }

  /** Until now the NM keeps the completion, so that it can tell a new RM. */
  #forgetIfSettled(container: Container): void {
    if (container.awaitsAm || container.awaitsNm) return;
    this.#byId.remove(container.id);
    if (container.grant.containerToken.expiresMs > 0) container.node.letForget(container.id);
  }

  /** Ends grants that were fetched and never seen running. One that has yet to be fetched has no timer. */
  expire(): void {
    const now = this.#rm.context.now();
    for (const container of this.#byId.values()) {
      if (container.state !== "ACQUIRED" || container.grant.containerToken.expiresMs > now) continue;
      this.end(container, "EXPIRE", ExitStatus.ABORTED, "Not started before its grant expired");
    }
  }

  /** Ends a container that an earlier RM granted, and that no NM has reported. Its size is not known. */
  lose(id: string, app: App, nodeId: string, am: boolean): void {
    const lost: Logged = {
      id,
      state: "NEW",
      app,
      node: { id: nodeId },
      size: NOTHING,
      am,
      source: undefined,
    };
    this.#step(lost, "KILL", ExitStatus.ABORTED);
  }

  #step(container: Logged, event: RmContainerEvent, exit?: number): boolean {
    const { context } = this.#rm;
    const from: ContainerState = container.state;
    if (!rmContainerLifecycle.fire(container, event, context)) return false;
    const { app, size } = container;
    context.emit({
      type: "container",
      container: container.id,
      app: app.id,
      name: app.name,
      queue: app.queue,
      node: container.node.id,
      memory: size.memory,
      vcores: size.vcores,
      am: container.am,
      from,
      to: container.state,
      ask: event === "START" ? container.source?.ask.key : undefined,
      exit,
      t: 0,
      actor: "",
      life: 0,
      seq: 0,
    });
    return true;
  }
}
