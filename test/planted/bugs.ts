/** Real bugs, each as changes to the source: a file, what it says, and what it says instead. */
const CONTAINERS = "services/rm/containers.ts";
const NM_CALLS = "services/nm/container-calls.ts";
const RM_CONTAINER = "shared/protocol/lifecycles/rm-container.ts";

const STAYS_ON_THE_LIST = [
  "services/rm/apps/mailbox.ts",
  "granted.filter(({ status }) => !status)",
  "granted",
];
const NEVER_RESTORED = [CONTAINERS, 'if (source?.ask.attempt.state !== "RUNNING") return;', "return;"];

export const BUGS = {
  "YARN-1408: a killed container is still handed out": [STAYS_ON_THE_LIST],
  "YARN-1408 with only the event ignored": [
    STAYS_ON_THE_LIST,
    NEVER_RESTORED,
    [RM_CONTAINER, "KILLED: { on: lateNews }", "KILLED: { on: { ...lateNews, ACQUIRED: IGNORE } }"],
  ],
  "YARN-1408 with the container taken off the list, and its ask not restored": [NEVER_RESTORED],
  "YARN-1408 with the ask restored after the fetch as well": [
    [
      CONTAINERS,
      'this.#step(container, "ACQUIRED"); this.#takeSource(container);',
      'this.#step(container, "ACQUIRED");',
    ],
    [
      CONTAINERS,
      'if (before === "ALLOCATED") this.#restore(container);',
      'if (ending === "KILL") this.#restore(container);',
    ],
  ],
  "YARN-3535: only preemption restores an ask": [
    [
      CONTAINERS,
      'if (source?.ask.attempt.state !== "RUNNING") return;',
      "$& if (container.status.exitStatus !== ExitStatus.PREEMPTED) return;",
    ],
  ],
  "an ask is restored twice": [[CONTAINERS, "setCount(ask, ask.count + 1)", "setCount(ask, ask.count + 2)"]],
  "a repeated allocate is applied twice": [
    [
      "services/rm/server/server.ts",
      "const last = this.#lastReplies.get(from); if (last &&",
      'const last = call === "allocate" ? undefined : this.#lastReplies.get(from); if (last &&',
    ],
    [
      "services/rm/server/am-calls.ts",
      "answer(lastReply); return;",
      "body = { ...body, responseId: expected };",
    ],
  ],
  "a deposed RM is obeyed": [
    ["shared/runtime/rpc.ts", "if (reply.epoch < this.epoch) return;", ""],
    ["services/rm/leadership.ts", "return nowMs < this.#leaseUntilMs;", "return this.#leaseUntilMs >= 0;"],
  ],
  "an app is acknowledged before it is stored": [
    [
      "services/rm/leadership.ts",
      "this.#queue(key, stored); this.#flush();",
      'if (key.startsWith("app/") && stored) this.#context.defer(stored); else this.#queue(key, stored); if (key.startsWith("app/")) this.#queue(key, undefined); this.#flush();',
    ],
  ],
  "YARN-2074: a preempted AM uses up an attempt": [
    ["services/rm/apps/attempts.ts", "if (!isBlameless(exit)) app.failures++;", "app.failures++;"],
  ],
  "a new RM says nothing of the containers that it did not find": [
    ["services/rm/recovery.ts", "else app.mailbox.complete(status);", ""],
  ],
  "a kill outlives the cancel of its notice": [
    [
      "services/rm/notices.ts",
      "whileStanding(notice.deadlineMs - this.#rm.context.now(), () => this.kill(container));",
      'this.#rm.after(notice.deadlineMs - this.#rm.context.now(), () => this.#rm.containers.kill(container, ExitStatus.PREEMPTED, ""));',
    ],
  ],
  "an NM starts a grant from an earlier epoch": [[NM_CALLS, "if (token.epoch !== epoch)", "if (false)"]],
  "an NM forgets an early kill": [[NM_CALLS, 'ended.tombstone(id) ? "was killed before it started" :', ""]],
  "an NM takes a repeated start for a new one": [[NM_CALLS, "if (known?.startedBy) {", "if (false) {"]],
  "an NM reports every kill as -106": [
    [
      "services/nm/rm-link.ts",
      "machine.cleanUp(kill.containerId, kill.exitStatus,",
      "machine.cleanUp(kill.containerId, -106,",
    ],
  ],
  "a checkpoint is found only on the node that saved it": [
    ["services/nm/emulated-task.ts", "get #storeName(): string { return", "$& this.#host.context.address +"],
  ],
  "an AM does not repeat its asks to a new RM": [["services/am/am-client.ts", "this.asks.resend();", ""]],
  "an AM starts a container that came with its own kill": [
    [
      "services/am/am-client.ts",
      "if (!this.#held.has(container.id)) this.#held.add(",
      "if (false) this.#held.add(",
    ],
    [
      "services/am/am-client.ts",
      "for (const container of grants) this.#offer(container);",
      'for (const container of grants) { this.#held.add(newHeld(container, "granted")); this.#offer(container); }',
    ],
  ],
};
