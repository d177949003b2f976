/** What AMs, and the RM when it starts one, may ask of a node. */
import { type CallError, Refusal } from "../../shared/protocol/errors.ts";
import { ExitStatus } from "../../shared/protocol/exit-status.ts";
import { type Address, appOfAttempt, roleOf } from "../../shared/protocol/ids.ts";
import { appended, NONE } from "../../shared/protocol/lists.ts";
import type { ReplyBody, Request } from "../../shared/protocol/messages.ts";
import type { Container, ContainerStatus } from "../../shared/protocol/records.ts";
import type { Work } from "../../shared/protocol/work.ts";
import type { Machine } from "./machine.ts";
import { type RequestId, statusOf } from "./node-container.ts";

type Outcomes = ReplyBody<"startContainers">;

const failure = (message: string): CallError => ({ name: "YarnException", message });

function mayManage(caller: Address, app: string | undefined): boolean {
  const role = roleOf(caller);
  return role === "rm" || (role === "am" && appOfAttempt(caller) === app);
}

export function startContainers(
  machine: Machine,
  request: Request<"startContainers">,
  epoch: number,
): Outcomes {
  const outcomes: Outcomes = { succeededRequests: NONE, failedRequests: NONE };
  const requestId = { from: request.from, life: request.life, n: request.n };
  for (const { container, work } of request.body.containers) {
    const error = start(machine, container, work, requestId, epoch);
    if (error)
      outcomes.failedRequests = appended(outcomes.failedRequests, { containerId: container.id, error });
    else outcomes.succeededRequests = appended(outcomes.succeededRequests, container.id);
  }
  return outcomes;
}

function start(machine: Machine, grant: Container, work: Work, by: RequestId, epoch: number) {
  const { id, containerToken: token } = grant;
  if (!mayManage(by.from, token.app) || !id.includes(`${token.app.slice("application".length)}_`)) {
    return failure(`${id} belongs to another app`);
  }
  if (grant.nodeAddress !== machine.context.address) return failure(`${id} was granted on ${grant.nodeId}`);
  if (work.kind === "am" && roleOf(by.from) !== "rm") return failure("only the RM starts an AM");
  const { containers, ended } = machine;
  const known = containers.get(id) ?? (ended.wasStarted(token.serial) ? ended.get(id) : undefined);
  if (known?.startedBy) {
    const { from, life, n } = known.startedBy;
    return from === by.from && life === by.life && n === by.n
      ? undefined
      : failure(`${id} was already started`);
  }
  ended.rememberAtLeast(token.expiresMs - token.grantedMs);
  const voided = ended.tombstone(id) ? "was killed before it started" : whyVoid(machine, grant, epoch);
  if (voided) return { name: "InvalidContainerException", message: `${id} ${voided}` } satisfies CallError;
  machine.accept(grant, work, by);
  return undefined;
}

function whyVoid({ context, ended }: Machine, { containerToken: token }: Container, epoch: number) {
  if (token.epoch !== epoch) return "was granted by another RM";
  if (token.nodeLife !== context.life) return "was granted before this NM restarted";
  if (token.expiresMs < context.now() || token.grantedMs <= ended.forgottenUpToMs)
    return "has an expired token";
  return undefined;
}

/** The status of one of the caller's containers, live or recently ended. */
function find(machine: Machine, caller: Address, id: string): ContainerStatus | undefined {
  const container = machine.containers.get(id);
  if (container)
    return mayManage(caller, container.grant.containerToken.app) ? statusOf(container) : undefined;
  const ended = machine.ended.get(id);
  return ended && mayManage(caller, ended.app) ? ended.status : undefined;
}

const unknown = (id: string) => `this node runs no container ${id} for this app`;

export function getContainerStatuses(machine: Machine, caller: Address, ids: readonly string[]) {
  const reply: ReplyBody<"getContainerStatuses"> = { statuses: [], failedRequests: [] };
  for (const containerId of ids) {
    const status = find(machine, caller, containerId);
    if (status) machine.containers.get(containerId)?.task?.hearFrom(caller);
    if (status) reply.statuses.push(status);
    else reply.failedRequests.push({ containerId, error: failure(unknown(containerId)) });
  }
  return reply;
}

export function stopContainers(machine: Machine, caller: Address, ids: readonly string[]): Outcomes {
  const { statuses, failedRequests } = getContainerStatuses(machine, caller, ids);
  const succeededRequests = statuses.map((status) => status.containerId);
  for (const id of succeededRequests) {
    const container = machine.containers.get(id);
    if (container) machine.kill(container, ExitStatus.KILLED_BY_APPMASTER, "Stopped by its AM");
  }
  return { succeededRequests, failedRequests };
}

/** The task answers, once the save is stored. */
export function checkpointContainer(machine: Machine, request: Request<"checkpointContainer">): void {
  const { containerId } = request.body;
  if (!find(machine, request.from, containerId)) throw new Refusal("YarnException", unknown(containerId));
  const task = machine.containers.get(containerId)?.task;
  if (!task) throw new Refusal("YarnException", `${containerId} is running no task`);
  task.checkpoint(request);
}
