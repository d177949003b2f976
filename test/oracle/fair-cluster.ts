/** The fair policy on a real ledger, with no protocol around it, so that a case can be followed step by step. */
import { App } from "../../services/rm/apps/app.ts";
import { Attempt } from "../../services/rm/apps/attempt.ts";
import { Ask } from "../../services/rm/ledger/ask.ts";
import { Container } from "../../services/rm/ledger/container.ts";
import { Ledger } from "../../services/rm/ledger/ledger.ts";
import { Node } from "../../services/rm/ledger/node.ts";
import { hadoopPolicy } from "../../services/rm/policies/hadoop/index.ts";
import { Scheduling } from "../../services/rm/scheduling.ts";
import { ExitStatus } from "../../shared/protocol/exit-status.ts";

export class FairCluster {
  nowMs = 0;
  #serial = 0;

  constructor(settings, sizes) {
    const context = { speed: 0, now: () => this.nowMs, emit() {} };
    this.ledger = new Ledger(context, settings.scheduler);
    this.scheduling = new Scheduling(
      {
        context,
        settings,
        preemption: settings.preemption,
        ledger: this.ledger,
        recovery: { waiting: false },
        containers: { grant: (ask, node) => this.grant(ask, node) },
        notices: {
          warn: (container, notice) => this.ledger.mark(container, notice),
          kill: (one) => this.#kill(one),
        },
      },
      hadoopPolicy,
    );
    this.nodes = sizes.map((size, index) => {
      const node = new Node(`n${index + 1}`, "/r1", this.ledger.partition(""), size);
      node.state = "RUNNING";
      this.ledger.recount(node);
      return node;
    });
  }

  /** Returns the ask of a new unmanaged app. */
  submit(queue, size, count) {
    const order = ++this.#serial;
    const submission = {
      applicationId: `application_1_${1000 + order}`,
      applicationName: queue,
      user: "user",
    };
    const app = new App({ submission, queue, label: "", priority: 0, order, submittedMs: this.nowMs });
    app.admitted = true;
    app.attempt = new Attempt(app, 1, 0, this.nowMs);
    const ask = new Ask("tasks", app.attempt, 1, 0);
    ask.size = size;
    this.ledger.setCount(ask, count);
    return ask;
  }

  grant(ask, node, am = false) {
    const serial = ++this.#serial;
    const grant = { id: String(serial), resource: ask.size, containerToken: { serial } };
    const container = new Container(grant, ask.account, node, am);
    this.ledger.addContainer(container);
    this.ledger.setCount(ask, ask.count - 1);
    return container;
  }

  update() {
    this.scheduling.divide();
    this.scheduling.policy.round();
  }

  heartbeatUntilSettled() {
    for (let before = -1; before !== this.#serial; ) {
      before = this.#serial;
      for (const node of this.nodes) this.scheduling.heartbeat(node);
    }
  }

  /** Victims die at once, whatever the wait. */
  #kill(container) {
    container.status = { exitStatus: ExitStatus.PREEMPTED };
    this.ledger.mark(container, undefined);
    this.ledger.removeContainer(container);
    this.ledger.vacate(container);
    return true;
  }
}
