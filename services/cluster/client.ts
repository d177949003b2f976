import type { Submission } from "../../shared/protocol/calls/client-to-rm.ts";
import { attemptId, RM } from "../../shared/protocol/ids.ts";
import type { Message } from "../../shared/protocol/messages.ts";
import type { AmWork, CommandWork, Job } from "../../shared/protocol/work.ts";
import type { Actor, Context } from "../../shared/runtime/actor.ts";
import { Line } from "../../shared/runtime/line.ts";
import type { AppSpec, NodeSpec, Scenario } from "../../shared/scenario/model.ts";
import { TimedCaller } from "./timed-caller.ts";

/** The app's id, why the RM turned it away if it did, and whether the RM has a record of it all the same. */
export type Submitted = (app: string, refusal: string | undefined, known: boolean) => void;

/** What a submission can say beyond a scenario's app. */
export type Given = Partial<Pick<Submission, "applicationId" | "applicationType" | "tags">>;

const MOST_ERRANDS_AT_ONCE = 500;

/** Submits a scenario's apps in order. Where faults could upset that, it waits for each before the next. */
export class Client implements Actor {
  readonly #context: Context;
  readonly #scenario: Scenario;
  readonly #caller: TimedCaller;
  readonly #racks = new Map<string, Job["racks"][number]>();
  /** Each calls `#next` when it is over. */
  readonly #errands = new Line<() => void>();
  readonly #errandsAtOnce: number;
  #errandsOpen = 0;

  constructor(context: Context, scenario: Scenario) {
    this.#context = context;
    this.#scenario = scenario;
    this.#caller = new TimedCaller(context, scenario.cluster.heartbeatMs);
    // A simulated call takes no time, so nothing is gained there.
    this.#errandsAtOnce = context.speed > 0 && scenario.faults.length === 0 ? MOST_ERRANDS_AT_ONCE : 1;
    const added = scenario.faults.flatMap((fault) => (fault.do === "add" ? fault.nodes : []));
    this.learnRacks([...scenario.nodes, ...added]);
  }

  learnRacks(nodes: readonly NodeSpec[]): void {
    for (const { name, rack } of nodes) this.#racks.set(name, { host: name, rack });
  }

  start(): void {
    this.#submitFrom(0);
  }

  receive(message: Message): void {
    this.#caller.receive(message);
  }

  submit(spec: AppSpec, submitted?: Submitted, given: Given = {}): void {
    this.#inTurn(() => {
      if (given.applicationId) this.#submitAs(given.applicationId, spec, given, submitted);
      else this.#obtainId((app) => this.#submitAs(app, spec, given, submitted));
    });
  }

  #submitFrom(first: number): void {
    const { apps } = this.#scenario;
    for (let index = first; index < apps.length; index++) {
      const spec = apps[index] as AppSpec;
      const waitMs = spec.atMs - this.#context.now();
      if (waitMs > 0) {
        this.#context.after(waitMs, () => this.#submitFrom(index));
        return;
      }
      this.submit(spec);
    }
  }

  #inTurn(errand: () => void): void {
    if (++this.#errandsOpen <= this.#errandsAtOnce) errand();
    else this.#errands.push(errand);
  }

  #next(): void {
    this.#errandsOpen--;
    this.#errands.shift()?.();
  }

  #obtainId(obtained: (app: string) => void): void {
    this.#caller.call(RM, "getNewApplication", {}, ({ body, error }) => {
      if (!body) throw new Error(`the RM gave no application id: ${error.message}`);
      obtained(body.applicationId);
    });
  }

  #submitAs(app: string, spec: AppSpec, given: Given, submitted: Submitted | undefined): void {
    const work = this.#workOf(spec);
    const submission = { ...given, ...submissionOf(app, spec, work) };
    this.#caller.call(RM, "submitApplication", submission, ({ body, error }) => {
      if (!body) {
        if (!submitted) throw new Error(`the RM refused ${spec.name}: ${error.message}`);
        submitted(app, error.message, false);
        this.#next();
        return;
      }
      const tasks = spec.tasks.reduce((sum, group) => sum + group.count, 0);
      this.#context.emit({ type: "submit", app, name: spec.name, tasks });
      const rejected = body.state === "FAILED" || body.state === "KILLED";
      if (spec.am.unmanaged && !rejected) this.#launch(attemptId(app, 1), work);
      submitted?.(app, rejected ? body.diagnostics : undefined, true);
      this.#next();
    });
  }

  /** No NM watches an unmanaged AM, so the client reports its exit. That changes nothing if it had finished. */
  #launch(attempt: string, work: AmWork | CommandWork): void {
    this.#context.launcher.launch({ id: attempt, attempt, am: true, work }, (code) => {
      if (code === 0) return;
      this.#inTurn(() =>
        this.#caller.call(RM, "failApplicationAttempt", { attemptId: attempt }, () => this.#next()),
      );
    });
  }

  #workOf(spec: AppSpec): AmWork | CommandWork {
    const job = this.#jobOf(spec);
    if (!spec.am.command) return { kind: "am", job };
    const command = spec.am.command.map((word) => `'${word.replaceAll("'", `'\\''`)}'`).join(" ");
    return { kind: "command", command, environment: { USURP_JOB: JSON.stringify(job) }, files: [] };
  }

  #jobOf({ name, am, atMs, tasks }: AppSpec): Job {
    const racks = new Set<Job["racks"][number]>();
    const locate = (host: string) => {
      const found = this.#racks.get(host);
      if (found) racks.add(found);
    };
    for (const group of tasks) {
      group.prefer?.forEach(locate);
      group.require?.forEach(locate);
    }
    const heartbeatMs = this.#scenario.cluster.amHeartbeatMs;
    return {
      name,
      onPreempt: am.onPreempt,
      heartbeatMs,
      submittedMs: atMs,
      tasks,
      racks: [...racks],
    };
  }
}

function submissionOf(applicationId: string, spec: AppSpec, work: AmWork | CommandWork): Submission {
  const { memory, vcores, unmanaged } = spec.am;
  return {
    applicationId,
    applicationName: spec.name,
    user: spec.user,
    groups: spec.groups,
    queue: spec.queue,
    priority: spec.priority,
    maxAppAttempts: spec.maxAttempts,
    keepContainersAcrossApplicationAttempts: spec.keepContainers,
    nodeLabelExpression: spec.label,
    am: unmanaged ? undefined : { resource: { memory, vcores }, work },
  };
}
