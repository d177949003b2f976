/** For each rule, the built-in AM with one flaw put in between it and the wire. */
import { BuiltInAm } from "../../../services/am/builtin-am.ts";
import { replyTo } from "../../../shared/runtime/rpc.ts";

/**
 * `out` and `into` see a copy of each message, and may change it. Returning false swallows it.
 * `am.extra` sends a request that the built-in AM knows nothing of.
 */
export function flawed({ out, into, job: changeJob, beat }) {
  return (context, job) => {
    // The built-in AM's numbers are spread out, to leave room for extra requests in between.
    let lastNumber = 0;
    const am = {
      context,
      seen: {},
      extra: (to, call, body) =>
        context.send({
          kind: "request",
          to,
          from: context.address,
          call,
          life: context.life,
          n: ++lastNumber,
          body,
        }),
      answer: (request, body) =>
        context.defer(() =>
          inner.receive(replyTo({ ...request, n: request.n / 10_000 }, request.to, undefined, body)),
        ),
    };
    const send = (original) => {
      const message = { ...structuredClone(original), n: original.n * 10_000 };
      am.isRetry = message.n <= lastNumber;
      lastNumber = Math.max(lastNumber, message.n);
      if (out?.[message.call]?.(message.body, am, message) !== false) context.send(message);
    };
    const wired = new Proxy(context, {
      get: (target, key) => (key === "send" ? send : (target[key]?.bind?.(target) ?? target[key])),
    });
    const inner = new BuiltInAm(wired, { ...job, ...changeJob?.(job) }, { history: false });
    return {
      start: () => inner.start(),
      beat: () => beat?.(am) !== false && inner.beat(),
      receive(original) {
        const message = structuredClone(original);
        if (into?.[message.call]?.(message.body ?? {}, am, message) === false) return;
        inner.receive({ ...message, n: Math.floor(message.n / 10_000) });
      },
    };
  };
}

const UNWANTED = {
  priority: 0,
  allocationRequestId: 7,
  resourceName: "*",
  capability: { memory: 1024, vcores: 1 },
  numContainers: 0,
};

const set = (target, values) => void Object.assign(target, values);
const rows = (change) => ({
  out: { allocate: (body, am) => void body.ask?.forEach((row) => void change(row, am)) },
});
const allocate = (change) => ({ out: { allocate: change } });
const news = (change) => ({ into: { allocate: change } });
const blacklist = (blacklistRequest) => allocate((body) => set(body, { blacklistRequest }));
const named = (body) => body.preemptionMessage?.strictContract?.containers ?? [];
const noteResync = (_, am, { error }) => set(am.seen, error && { resync: true });
const isNew = (am, key) => !am.seen[key] && Object.assign(am.seen, { [key]: true });

/** Ways to write an AM that differ from ours, and break no rule. */
export const LEGAL = {
  "repeats a row on every beat": allocate((body) => set(body, { ask: [...(body.ask ?? []), UNWANTED] })),
  "polls an NM on every beat": {
    beat: (am) => void am.extra("nm2", "getContainerStatuses", { containerIds: [] }),
  },
  "stops a container as well as releasing it": {
    ...news(
      (body, am) =>
        void body.allocatedContainers?.map(({ id, nodeAddress }) => set(am.seen, { [id]: nodeAddress })),
    ),
    out: {
      allocate: (body, am) =>
        void body.release?.map(
          (id) => am.seen[id] && am.extra(am.seen[id], "stopContainers", { containerIds: [id] }),
        ),
    },
  },
  "leaves out held": { out: { registerApplicationMaster: (body) => set(body, { held: undefined }) } },
};

/** A rule, its level, the case that shows it, the flaw, and the flawed AM. */
export const BROKEN = [
  [
    20,
    "should",
    "notice.strict.hadoop",
    "ignores notices, and beats once a second",
    { job: () => ({ onPreempt: "ignore", heartbeatMs: 1000 }) },
  ],
  [
    1,
    "must",
    "basic.steady",
    "allocates before it registers",
    { out: { registerApplicationMaster: (_, am) => am.extra("rm", "allocate", { responseId: 0 }) } },
  ],
  [
    2,
    "must",
    "basic.steady",
    "registers twice",
    { into: { registerApplicationMaster: (_, am) => am.extra("rm", "registerApplicationMaster", {}) } },
  ],
  [3, "must", "basic.steady", "always sends responseId 0", allocate((body) => set(body, { responseId: 0 }))],
  [
    3,
    "must",
    "resync.running",
    "keeps its responseId across a resync",
    {
      into: { allocate: noteResync },
      ...allocate((body, am) => set(body, am.seen.resync && { responseId: 9 })),
    },
  ],
  [
    4,
    "must",
    "allocate.grant-lost",
    "adds to a retry",
    allocate((body, am, message) => {
      if (!am.isRetry) return;
      set(message, { n: message.n + 1, body: { ...body, ask: [UNWANTED] } });
    }),
  ],
  [5, "must", "basic.steady", "stops its heartbeat", { beat: () => false }],
  [5, "should", "basic.one-task", "beats slowly", { job: () => ({ heartbeatMs: 4500 }) }],
  [
    6,
    "must",
    "ask.too-large",
    "does not read the maximum",
    { into: { registerApplicationMaster: (body) => set(body.maximumResourceCapability, { memory: 1e6 }) } },
  ],
  [6, "must", "basic.steady", "sends a negative count", rows((row) => set(row, { numContainers: -1 }))],
  [
    6,
    "must",
    "basic.steady",
    "names a label that is not there",
    rows((row) => set(row, { nodeLabelExpression: "gpu" })),
  ],
  [6, "should", "basic.steady", "sends progress in percent", allocate((body) => set(body, { progress: 50 }))],
  [
    7,
    "must",
    "ask.two-sizes",
    "puts two sizes under one key",
    rows((row) => set(row, { allocationRequestId: 0 })),
  ],
  [
    8,
    "must",
    "ask.prefer-host",
    "leaves out rack rows",
    allocate((body) => set(body, { ask: body.ask?.filter((row) => !row.resourceName.startsWith("/")) })),
  ],
  [
    8,
    "should",
    "ask.prefer-host",
    "overstates a host",
    rows((row) => set(row, row.resourceName === "n2" && row.numContainers > 0 && { numContainers: 9 })),
  ],
  [
    9,
    "should",
    "ask.again-after-grants",
    "asks for its whole total again",
    rows((row) => set(row, row.numContainers > 0 && { numContainers: 3 })),
  ],
  [10, "must", "basic.steady", "blacklists *", blacklist({ blacklistAdditions: ["*"] })],
  [
    10,
    "should",
    "basic.steady",
    "adds and removes one node",
    blacklist({ blacklistAdditions: ["n1"], blacklistRemovals: ["n1"] }),
  ],
  [10, "should", "basic.steady", "blacklists every rack", blacklist({ blacklistAdditions: ["/r1", "/r2"] })],
  [
    11,
    "must",
    "basic.steady",
    "guesses an id",
    allocate((body, am) =>
      set(body, { release: [`container${am.context.address.slice(10, -7)}_01_000077`] }),
    ),
  ],
  [
    12,
    "must",
    "basic.steady",
    "starts on the wrong node",
    { out: { startContainers: (_, __, message) => set(message, { to: "nm1" }) } },
  ],
  [
    12,
    "must",
    "basic.steady",
    "changes the token",
    {
      out: {
        startContainers: (body) => set(body.containers[0].container.containerToken, { expiresMs: 1e9 }),
      },
    },
  ],
  [
    13,
    "must",
    "basic.steady",
    "starts twice",
    {
      out: { startContainers: (_, am, message) => set(am.seen, { start: message }) },
      beat: (am) => am.seen.start && am.extra(am.seen.start.to, "startContainers", am.seen.start.body),
    },
  ],
  [
    14,
    "must",
    "race.kill-during-fetch",
    "drops a completion for an id that it does not know yet",
    news((body) => set(body, body.allocatedContainers.length > 0 && { completedContainersStatuses: [] })),
  ],
  [15, "should", "ask.surplus", "keeps a surplus grant", allocate((body) => set(body, { release: [] }))],
  [
    16,
    "should",
    "resync.unstarted-grant",
    "keeps a container whose start failed",
    {
      out: {
        allocate: (body) => set(body, { release: [] }),
        registerApplicationMaster: (body) => set(body, { held: [] }),
      },
    },
  ],
  [
    16,
    "must",
    "resync.unstarted-grant",
    "waits for a void grant's completion",
    {
      out: { registerApplicationMaster: (body) => set(body, { held: [] }) },
      into: {
        startContainers: (body, am, message) => {
          for (const { containerId } of body.failedRequests.splice(0))
            set(am.seen, { release: [containerId] });
          return message;
        },
      },
    },
  ],
  [
    17,
    "must",
    "resync.completion-repeated",
    "crashes on a repeated completion",
    news((body, am) => {
      if (body.completedContainersStatuses?.some(({ containerId }) => !isNew(am, containerId)))
        am.context.exit(1);
    }),
  ],
  [
    18,
    "must",
    "resync.running",
    "exits when told to register",
    news((_, am, { error }) => !error || (am.context.exit(1) ?? false)),
  ],
  [
    18,
    "must",
    "resync.asking",
    "does not resend its asks",
    { into: { allocate: noteResync }, ...allocate((body, am) => set(body, am.seen.resync && { ask: [] })) },
  ],
  [
    18,
    "must",
    "resync.running",
    "does not resend its blacklist",
    allocate((body, am) =>
      set(body, isNew(am, "listed") && { blacklistRequest: { blacklistAdditions: ["n1"] } }),
    ),
  ],
  [
    18,
    "must",
    "release.then-resync.full",
    "does not resend a release",
    {
      into: { allocate: noteResync },
      ...allocate((body, am) => set(body, am.seen.resync && { release: [] })),
    },
  ],
  [
    19,
    "must",
    "shutdown.app-killed",
    "goes on after its attempt",
    {
      ...news(
        ({ responseId }, am, { error }) => set(am.seen, error ? { over: true } : { responseId }) ?? !error,
      ),
      beat: (am) =>
        !am.seen.over || (am.extra("rm", "allocate", { responseId: am.seen.responseId }) ?? false),
    },
  ],
  [20, "should", "notice.strict.full", "ignores notices", { job: () => ({ onPreempt: "ignore" }) }],
  [20, "should", "notice.negotiable.hadoop", "ignores notices", { job: () => ({ onPreempt: "ignore" }) }],
  [
    21,
    "should",
    "notice.with-grant.full",
    "starts a named container",
    news((body) => set(body, body.allocatedContainers.length > 0 && { preemptionMessage: undefined })),
  ],
  [
    21,
    "should",
    "notice.strict.full",
    "gives up more than is named",
    news((body, am) => {
      set(am.seen, { spare: am.seen.spare ?? body.allocatedContainers[0]?.id });
      if (named(body).length > 0) named(body).push({ id: am.seen.spare });
    }),
  ],
  [
    22,
    "should",
    "exit.disks-failed",
    "does not ask again",
    news((body) => set(body, { completedContainersStatuses: [] })),
  ],
  [
    22,
    "should",
    "exit.preempted-five-times",
    "counts preemption as failure",
    news((body) => void body.completedContainersStatuses.map((status) => set(status, { exitStatus: 1 }))),
  ],
  [
    22,
    "should",
    "node.unhealthy",
    "blacklists a node that it lost",
    {
      ...news((body, am) => set(am.seen, { node: body.updatedNodes[0]?.nodeId })),
      ...allocate((body, am) =>
        set(body, am.seen.node && { blacklistRequest: { blacklistAdditions: [am.seen.node] } }),
      ),
    },
  ],
  [
    23,
    "should",
    "restart.inherits",
    "ignores inherited containers",
    { into: { registerApplicationMaster: (body) => set(body, { containersFromPreviousAttempts: [] }) } },
  ],
  [
    23,
    "should",
    "node.draining-grant",
    "ignores node reports",
    news((body) => set(body, { updatedNodes: [] })),
  ],
  [
    24,
    "must",
    "basic.one-task",
    "exits without finishing",
    { out: { finishApplicationMaster: (_, am) => am.context.exit(0) ?? false } },
  ],
  [
    24,
    "must",
    "basic.one-task",
    "finishes as UNDEFINED",
    { out: { finishApplicationMaster: (body) => set(body, { finalApplicationStatus: "UNDEFINED" }) } },
  ],
  [
    24,
    "must",
    "finish.unconfirmed",
    "does not wait for isUnregistered",
    { into: { finishApplicationMaster: (body) => set(body, { isUnregistered: true }) } },
  ],
  [
    24,
    "should",
    "finish.unconfirmed",
    "asks after it has finished",
    {
      out: {
        allocate: (body, am) =>
          set(am.seen, { ask: am.seen.ask ?? body.ask, responseId: body.responseId + 1 }),
      },
      into: {
        finishApplicationMaster: (_, am) =>
          void (
            isNew(am, "asked") &&
            am.extra("rm", "allocate", { responseId: am.seen.responseId, ask: am.seen.ask })
          ),
      },
    },
  ],
  [
    25,
    "must",
    "allocate.reply-lost",
    "changes a retry's body",
    allocate((body, am) => set(body, am.isRetry && { progress: 0.5 })),
  ],
  [
    26,
    "must",
    "basic.steady",
    "sends what fits no schema",
    {
      beat: ({ context }) =>
        context.emit({
          type: "refused",
          from: context.address,
          call: "allocate",
          reason: "body.responseId: missing",
        }),
    },
  ],
  [
    27,
    "must",
    "start.request-lost",
    "never repeats a start",
    { out: { startContainers: (_, am) => !am.isRetry } },
  ],
  [
    27,
    "must",
    "save.reply-lost.full",
    "never repeats a checkpoint",
    { out: { checkpointContainer: (_, am) => !am.isRetry } },
  ],
  [
    28,
    "must",
    "basic.steady",
    "floods",
    {
      beat: (am) =>
        void Array.from({ length: 1000 }, () =>
          am.extra("nm1", "getContainerStatuses", { containerIds: [] }),
        ),
    },
  ],
  [
    29,
    "must",
    "basic.one-task",
    "claims success at once",
    { job: ({ tasks }) => ({ tasks: tasks.map((group) => ({ ...group, count: 0 })) }) },
  ],
  [29, "must", "basic.steady", "asks for nothing", { job: () => ({ tasks: [] }) }],
  [
    29,
    "must",
    "basic.steady",
    "runs one task everywhere",
    { out: { startContainers: (body) => set(body.containers[0].work, { task: "0.0" }) } },
  ],
  [
    29,
    "must",
    "ask.two-sizes",
    "ignores sizes",
    { job: ({ tasks }) => ({ tasks: tasks.map((group) => ({ ...group, memory: 1024 })) }) },
  ],
  [
    30,
    "should",
    "deadline.shorter-than-save.full",
    "saves whatever the deadline",
    {
      job: () => ({ onPreempt: "checkpoint" }),
      ...news((body) => void named(body).map((each) => set(each, { remainingMs: undefined }))),
    },
  ],
  [
    31,
    "should",
    "cancel.during-save.full",
    "ignores cancels",
    news((body) => set(body.preemptionMessage ?? {}, { cancelled: [] })),
  ],
  [
    32,
    "should",
    "notice.strict.full",
    "releases without waiting for the save",
    { out: { checkpointContainer: (_, am, message) => am.answer(message, { progressMs: 0 }) } },
  ],
  [
    33,
    "should",
    "cancel.during-save.full",
    "leaves a task suspended",
    { out: { checkpointContainer: (body) => body.suspend } },
  ],
  [
    34,
    "should",
    "notice.strict.full",
    "starts a saved task afresh",
    { out: { startContainers: (body) => set(body.containers[0].work, { resume: false }) } },
  ],
];
