import type { amToRm } from "../../../shared/protocol/calls/am-to-rm.ts";
import { Refusal } from "../../../shared/protocol/errors.ts";
import { ExitStatus } from "../../../shared/protocol/exit-status.ts";
import { type Address, appOfAttempt, parseContainerId } from "../../../shared/protocol/ids.ts";
import { NONE } from "../../../shared/protocol/lists.ts";
import { nextResponseId, type ReplyBody, type RequestBody } from "../../../shared/protocol/messages.ts";
import { ANY } from "../../../shared/protocol/records.ts";
import type { Resource } from "../../../shared/protocol/resource.ts";
import type { ActiveRm } from "../active-rm.ts";
import type { App } from "../apps/app.ts";
import { prepareAsks, withdrawAsks } from "../apps/ask-table.ts";
import type { Attempt } from "../apps/attempt.ts";
import { Mailbox } from "../apps/mailbox.ts";
import { maxAllocation } from "../apps/sizes.ts";
import { preemptionMessage, repeatsNotices } from "./preemption-message.ts";
import type { Handlers } from "./server.ts";

export const amCalls: Handlers<typeof amToRm> = {
  registerApplicationMaster(rm, { from, body }, answer) {
    const attempt = heardFrom(rm, from);
    const { app } = attempt;
    if (attempt.state !== "ALLOCATED" && attempt.state !== "LAUNCHED") {
      const problem = attempt.registered ? "is already registered" : "has not been launched";
      throw new Refusal("InvalidApplicationMasterRequestException", `${from} ${problem}`);
    }
    rm.attempts.step(attempt, "REGISTERED");
    rm.apps.step(app, "ATTEMPT_REGISTERED");
    attempt.nodeNews = rm.nodes.news.subscribe();
    app.launchedMs ??= rm.context.now();
    app.contact = { host: body.host ?? "", rpcPort: body.rpcPort ?? -1, trackingUrl: body.trackingUrl ?? "" };
    const held = new Set(body.held?.map(({ id }) => id));
    for (const { id, nodeId } of body.held ?? []) rm.recovery.expect(app, id, nodeId);
    const inherited = app.containers().filter(({ id, am }) => !am && !held.has(id));
    answer({
      maximumResourceCapability: maxAllocation(rm, rm.queues.get(app.queue)),
      queue: app.queue,
      amContainerId: attempt.amGrant?.id,
      containersFromPreviousAttempts: inherited.map(({ grant }) => grant),
    });
  },

  allocate(rm, { from, body }, answer) {
    const attempt = registered(heardFrom(rm, from));
    const { lastReply } = attempt;
    const expected = lastReply?.responseId ?? 0;
    if (lastReply && nextResponseId(body.responseId) === expected) {
      answer(lastReply);
      return;
    }
    if (body.responseId !== expected) {
      const problem = `The responseId is ${body.responseId}, and should be ${expected}`;
      throw new Refusal("InvalidApplicationMasterRequestException", problem);
    }
    apply(rm, attempt, body);
    const granted = attempt.state === "RUNNING" ? attempt.app.mailbox.takeGranted() : NONE;
    const grants = granted.length > 0 ? granted.map((one) => rm.containers.fetch(one)) : NONE;
    // A fault that waits for a fetch strikes between these two, and its kill shares the grant's reply.
    rm.context.defer(() => {
      attempt.lastReply = news(rm, attempt, nextResponseId(expected), grants);
      answer(attempt.lastReply);
    });
  },

  finishApplicationMaster(rm, { from, body }, answer) {
    if (rm.apps.reports.get(appOfAttempt(from))?.state === "FINISHED") {
      answer({ isUnregistered: true });
      return;
    }
    const attempt = registered(heardFrom(rm, from));
    if (attempt.state === "RUNNING") {
      withdrawAsks(rm, attempt);
      rm.attempts.step(attempt, "UNREGISTERED");
      const { finalApplicationStatus: finalStatus, diagnostics = "" } = body;
      rm.apps.end(attempt.app, { state: "FINISHED", finalStatus, diagnostics });
    }
    answer({ isUnregistered: false });
  },
};

/** Even a call that is then refused shows that the AM is alive. */
function heardFrom({ attempts, context }: ActiveRm, address: Address): Attempt {
  const attempt = attempts.get(address);
  if (!attempt) throw new Refusal("ApplicationAttemptNotFoundException", `${address} is not a live attempt`);
  attempt.heardMs = context.now();
  return attempt;
}

function registered(attempt: Attempt): Attempt {
  if (attempt.registered) return attempt;
  throw new Refusal(
    "ApplicationMasterNotRegisteredException",
    `${attempt.id} is not registered with this RM`,
  );
}

/** Checks the whole call first, so that a refused one changes nothing. */
function apply(rm: ActiveRm, attempt: Attempt, body: RequestBody<"allocate">): void {
  const { app, blacklist } = attempt;
  const { ask, release = NONE, blacklistRequest, progress } = body;
  const applyAsks = ask?.length ? prepareAsks(rm, attempt, ask) : undefined;
  if (blacklistRequest?.blacklistAdditions?.includes(ANY)) {
    throw new Refusal("InvalidResourceBlacklistRequestException", "* cannot be blacklisted");
  }
  for (const id of release) {
    const owner = parseContainerId(id);
    if (owner?.app !== app.id || (owner.attempt !== attempt.number && !app.keepsContainers)) {
      throw new Refusal("InvalidContainerReleaseException", `${id} does not belong to ${attempt.id}`);
    }
  }

  if (progress !== undefined) app.progress = Math.min(1, Math.max(0, progress || 0));
  rm.containers.acknowledge(app.mailbox.takeUnacknowledged());
  for (const id of release) {
    const container = rm.containers.get(id);
    if (container) rm.containers.end(container, "RELEASED", ExitStatus.ABORTED, "Released");
    else rm.recovery.release(id);
  }
  // The AM may have released its own container.
  if (attempt.state !== "RUNNING") return;
  applyAsks?.();
  if (!blacklistRequest) return;
  for (const name of blacklistRequest.blacklistAdditions ?? []) blacklist.add(name);
  for (const name of blacklistRequest.blacklistRemovals ?? []) blacklist.delete(name);
  rm.ledger.version++;
  for (const one of attempt.asks.values()) rm.scheduling.policy.askChanged?.(one);
}

type AllocateReply = ReplyBody<"allocate">;

function news(
  rm: ActiveRm,
  attempt: Attempt,
  responseId: number,
  grants: AllocateReply["allocatedContainers"],
): AllocateReply {
  const { app } = attempt;
  // If this very call ended the attempt, what is in the mailbox is for the next one.
  const mailbox = app.attempt === attempt ? app.mailbox : new Mailbox();
  const { completed, inherited, notices } = mailbox.takeNews();
  mailbox.due ||= repeatsNotices(rm, app);
  return {
    responseId,
    allocatedContainers: grants,
    completedContainersStatuses: completed,
    containersFromPreviousAttempts:
      inherited.length > 0 ? inherited.filter(({ status }) => !status).map(({ grant }) => grant) : NONE,
    updatedNodes: attempt.nodeNews?.take() ?? NONE,
    availableResources: headroom(app),
    numClusterNodes: rm.nodes.activeCount,
    preemptionMessage: preemptionMessage(rm, app, notices),
  };
}

function headroom(app: App): Resource {
  const room = { memory: 0, vcores: 0 };
  const leaf = app.accounts.get(app.label)?.queue;
  if (!leaf) return room;
  const { total, root } = leaf.partition;
  const left = (dimension: keyof Resource) =>
    Math.min(leaf.max[dimension] - leaf.used[dimension], total[dimension] - root.used[dimension]);
  room.memory = Math.max(0, Math.floor(left("memory")));
  room.vcores = Math.max(0, Math.floor(left("vcores")));
  return room;
}
