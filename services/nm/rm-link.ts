import { ExitStatus } from "../../shared/protocol/exit-status.ts";
import { RM } from "../../shared/protocol/ids.ts";
import { NONE } from "../../shared/protocol/lists.ts";
import type { Context } from "../../shared/runtime/actor.ts";
import { type Answer, Caller } from "../../shared/runtime/rpc.ts";
import type { NodeSpec } from "../../shared/scenario/model.ts";
import type { Machine } from "./machine.ts";
import { statusOf } from "./node-container.ts";

/** An NM's calls to the RM, one at a time. */
export class RmLink {
  readonly caller: Caller;
  healthy = true;
  readonly #context: Context;
  readonly #node: NodeSpec;
  readonly #machine: Machine;
  /** Undefined until registered. */
  #responseId: number | undefined;
  #reportedHealthy = true;

  constructor(context: Context, node: NodeSpec, machine: Machine) {
    this.caller = new Caller(context);
    this.#context = context;
    this.#node = node;
    this.#machine = machine;
  }

  get idle(): boolean {
    const { started, completed } = this.#machine;
    const hasNews = started.length > 0 || completed.length > 0 || this.healthy !== this.#reportedHealthy;
    return !hasNews && this.#responseId !== undefined && this.caller.idle;
  }

  beat(retryAfterMs: number): void {
    if (!this.caller.idle) this.caller.retry(retryAfterMs);
    else if (this.#responseId === undefined) this.register();
    else this.#heartbeat(this.#responseId);
  }

  register(): void {
    const { name: nodeId, rack, label, memory, vcores } = this.#node;
    this.#responseId = undefined;
    this.#clearNews();
    const containerStatuses = Array.from(this.#machine.containers.values(), (container) => ({
      container: container.grant,
      status: statusOf(container),
    }));
    const body = {
      nodeId,
      rack,
      label,
      resource: { memory, vcores },
      healthy: this.healthy,
      containerStatuses,
    };
    this.caller.call(RM, "registerNodeManager", body, (answer) => this.#registered(answer));
  }

  #clearNews(): void {
    this.#machine.started = NONE;
    this.#machine.completed = NONE;
    this.#reportedHealthy = this.healthy;
  }

  #registered({ body, error }: Answer<"registerNodeManager">): void {
    if (error || body.nodeAction === "SHUTDOWN") {
      this.#shutDown(error?.message ?? body?.diagnostics ?? "The RM refused this node");
      return;
    }
    this.#responseId = 0;
    if (body.resource) this.#machine.resize(body.resource);
  }

  #heartbeat(responseId: number): void {
    const { started, completed } = this.#machine;
    this.#clearNews();
    this.caller.call(
      RM,
      "nodeHeartbeat",
      { responseId, healthy: this.healthy, started, completed },
      this.#obey,
    );
  }

  readonly #obey = ({ body }: Answer<"nodeHeartbeat">): void => {
    if (!body || body.nodeAction === "RESYNC") this.register();
    else if (body.nodeAction === "SHUTDOWN") this.#shutDown("The RM told this node to shut down");
    else {
      const machine = this.#machine;
      this.#responseId = body.responseId;
      // A queued start must not take the room that one kill frees, only to die by the next.
      for (const kill of body.containersToCleanup) {
        const container = machine.containers.get(kill.containerId);
        if (container?.state === "SCHEDULED") machine.kill(container, kill.exitStatus, kill.diagnostics);
      }
      for (const kill of body.containersToCleanup) {
        machine.cleanUp(kill.containerId, kill.exitStatus, kill.diagnostics);
      }
      for (const id of body.containersToBeRemovedFromNM) machine.forget(id);
      if (body.resource) machine.resize(body.resource);
    }
  };

  /** Sent once. An RM that misses it finds out when the node expires. */
  leave(): void {
    this.caller.call(RM, "unRegisterNodeManager", {}, () => {});
    this.#shutDown("The NodeManager was stopped");
  }

  #shutDown(reason: string): void {
    this.#context.log.warn({ reason }, "shutting down");
    this.#machine.killAll(ExitStatus.ABORTED, reason);
    this.#context.exit(0);
  }
}
