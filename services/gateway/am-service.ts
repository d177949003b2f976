/** ApplicationMasterProtocol. The caller is the attempt that its token names. */
import { RM } from "../../shared/protocol/ids.ts";
import type * as ours from "../../shared/protocol/records.ts";
import { asker, clientAsker } from "./cluster.ts";
import { notEnabled } from "./exceptions.ts";
import { attemptText, containerNumbers, containerText } from "./ids.ts";
import { containerStatus, RESOURCE_TYPES } from "./records.ts";
import { AM_PROTOCOL, amMethods, type PreemptionMessage } from "./schema/am-protocol.ts";
import type { Site } from "./site.ts";
import { hostAndPort } from "./tokens.ts";
import type { Read, Written } from "./wire/protobuf.ts";
import { implement, type Service, type Session } from "./wire/service.ts";

type Request<Name extends keyof typeof amMethods> = Read<(typeof amMethods)[Name]["request"]>;
type Response<Name extends keyof typeof amMethods> = Promise<Written<(typeof amMethods)[Name]["response"]>>;

const rmFor = ({ cluster }: Site, { caller, signal }: Session) => asker(cluster, caller, RM, signal);

function grants({ nodes, tokens }: Site, containers: readonly ours.Container[]) {
  return Promise.all(
    containers.map(async (container) => {
      const nodeId = await nodes.open(container);
      return {
        id: containerNumbers(container.id),
        nodeId,
        nodeHttpAddress: hostAndPort(nodeId),
        resource: container.resource,
        priority: { priority: container.priority },
        token: tokens.forContainer(container, nodeId),
        allocationRequestId: container.allocationRequestId,
      };
    }),
  );
}

/** Hadoop sends each only once. Sending the same one with every grant spares us from remembering. */
function nmTokens({ tokens }: Site, attempt: string, granted: Awaited<ReturnType<typeof grants>>) {
  const byHost = new Map(granted.map(({ nodeId }) => [nodeId.host, nodeId]));
  return [...byHost.values()].map((nodeId) => ({ nodeId, token: tokens.forNm(attempt, nodeId) }));
}

/** On a resync the RM offers an AM's own containers too, since a Hadoop AM cannot say which it holds. */
function ofEarlierAttempts(attempt: string, containers: readonly ours.Container[]): ours.Container[] {
  return containers.filter(({ id }) => attemptText(containerNumbers(id).attemptId) !== attempt);
}

/** Deadlines, reasons and cancels have no place in Hadoop's message. */
function preemption(message: ours.PreemptionMessage | undefined) {
  const { strictContract, contract } = message ?? {};
  if (!strictContract && !contract) return undefined;
  const victims = (containers: { id: string }[]) =>
    containers.map(({ id }) => ({ id: containerNumbers(id) }));
  return {
    strictContract: strictContract && { containers: victims(strictContract.containers) },
    contract: contract && {
      containers: victims(contract.containers),
      resources: contract.resourceRequest.map(({ priority, ...row }) => ({
        request: { ...row, priority: { priority } },
      })),
    },
  } satisfies Written<typeof PreemptionMessage>;
}

async function register(
  site: Site,
  request: Request<"registerApplicationMaster">,
  session: Session,
): Response<"registerApplicationMaster"> {
  const reply = await rmFor(site, session)("registerApplicationMaster", request);
  const inherited = await grants(
    site,
    ofEarlierAttempts(session.caller, reply.containersFromPreviousAttempts),
  );
  return {
    maximumCapability: reply.maximumResourceCapability,
    queue: reply.queue,
    inherited,
    nmTokens: nmTokens(site, session.caller, inherited),
    schedulerResourceTypes:
      site.cluster.scenario.scheduler.resources === "memory" ? ["MEMORY"] : ["MEMORY", "CPU"],
    resourceTypes: RESOURCE_TYPES,
  };
}

function allocateBody({ nodes }: Site, request: Request<"allocate">) {
  if (request.updateRequests.length > 0) throw notEnabled("resizing or promotion of containers");
  if (request.schedulingRequests.length > 0) throw notEnabled("placement constraints");
  const { responseId, progress, ask, release, blacklist } = request;
  const named = (hosts: string[]) => hosts.map((host) => nodes.nameOf(host));
  return {
    responseId,
    progress: Number.isFinite(progress) ? progress : Number(progress > 0),
    ask: ask.map((row) => ({
      ...row,
      priority: row.priority?.priority ?? 0,
      resourceName: nodes.nameOf(row.resourceName),
      nodeLabelExpression: row.nodeLabelExpression || undefined,
    })),
    release: release.map(containerText),
    blacklistRequest: blacklist
      ? { blacklistAdditions: named(blacklist.additions), blacklistRemovals: named(blacklist.removals) }
      : undefined,
  };
}

async function allocate(site: Site, request: Request<"allocate">, session: Session): Response<"allocate"> {
  const reply = await rmFor(site, session)("allocate", allocateBody(site, request));
  const allocated = await grants(site, reply.allocatedContainers);
  const inherited = await grants(
    site,
    ofEarlierAttempts(session.caller, reply.containersFromPreviousAttempts),
  );
  return {
    responseId: reply.responseId,
    allocated,
    inherited,
    nmTokens: nmTokens(site, session.caller, [...allocated, ...inherited]),
    completed: reply.completedContainersStatuses.map(containerStatus),
    headroom: reply.availableResources,
    updatedNodes: await site.nodes.describe(reply.updatedNodes, clientAsker(site.cluster, session)),
    numClusterNodes: reply.numClusterNodes,
    preemption: preemption(reply.preemptionMessage),
  };
}

/** The RM drops a call that a later one has overtaken, so an AM's threads take turns, as they do in YARN. */
function takingTurns() {
  const lastCalls = new Map<string, Promise<unknown>>();
  return <Result>({ caller }: Session, call: () => Promise<Result>): Promise<Result> => {
    const result = (lastCalls.get(caller) ?? Promise.resolve()).then(call, call);
    const forget = () => lastCalls.get(caller) === result && lastCalls.delete(caller);
    lastCalls.set(caller, result);
    result.then(forget, forget);
    return result;
  };
}

export function amService(site: Site): Service {
  const inTurn = takingTurns();
  return {
    protocol: AM_PROTOCOL,
    tokenNeeded: "An AM needs its attempt's AMRMToken.",
    lookUp: (identifier) => site.tokens.lookUpAm(identifier),
    methods: implement(amMethods, {
      registerApplicationMaster: (request, session) =>
        inTurn(session, () => register(site, request, session)),
      allocate: (request, session) => inTurn(session, () => allocate(site, request, session)),
      finishApplicationMaster: ({ finalStatus, diagnostics }, session) => {
        const finalApplicationStatus = finalStatus === "ENDED" ? "UNDEFINED" : finalStatus;
        return inTurn(session, () =>
          rmFor(site, session)("finishApplicationMaster", { finalApplicationStatus, diagnostics }),
        );
      },
    }),
  };
}
