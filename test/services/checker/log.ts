/** Writes small event logs by hand, so that a test can break one in exactly one way. */
import { Checker } from "../../../services/checker/checker.ts";
import { applicationId, attemptId, containerId, containerIdPrefix } from "../../../shared/protocol/ids.ts";
import { parseScenario } from "../../../shared/scenario/load.ts";

const GB = 1024;
const task = { count: 8, duration: "10m", checkpoint: { save: "2s", restore: "1s" } };

/** Two nodes of 4 GB, and the apps `etl` in root.a and `shop` in root.b, which are guaranteed half each. */
export const SCENARIO = {
  cluster: { nodes: "2x4GB" },
  scheduler: { queues: { a: {}, b: {} } },
  apps: [
    { name: "etl", queue: "a", tasks: [task] },
    { name: "shop", queue: "b", tasks: [task] },
  ],
};

export class Log {
  events = [];
  t = 0;
  rm = "rm1";
  epoch = 0;
  #lives = new Map();
  #apps = new Map();
  #containers = new Map();
  #granted = 0;

  /** Starts with the nodes registered and every app of the scenario running. */
  constructor(changes = {}, mode = "sim") {
    this.scenario = parseScenario({ ...SCENARIO, ...changes });
    this.emit("runner", { type: "start", format: 1, mode, speed: 0 });
    this.emit("rm1", { type: "rm", state: "active", epoch: 0 });
    for (const { name } of this.scenario.nodes) this.machine(name).node(name);
    for (const { name, queue } of this.scenario.apps) this.submit(name, `root.${queue}`);
  }

  at(seconds) {
    this.t = seconds * 1000;
    return this;
  }

  emit(actor, body) {
    const life = this.#lives.get(actor) ?? { life: 1, seq: 0 };
    this.#lives.set(actor, life);
    this.events.push({ ...body, t: this.t, actor, life: life.life, seq: ++life.seq });
    return this;
  }

  kill(actor) {
    this.emit("runner", { type: "fault", do: "kill", target: actor, actors: [actor] });
    this.#lives.set(actor, { life: this.#lives.get(actor).life + 1, seq: 0 });
    return this;
  }

  /** The other RM takes over, and reports these apps and then the nodes. */
  failOver(apps = [...this.#apps.keys()]) {
    this.rm = this.rm === "rm1" ? "rm2" : "rm1";
    this.emit(this.rm, { type: "rm", state: "active", epoch: ++this.epoch });
    for (const name of apps) this.app(name, "ACCEPTED");
    for (const container of this.#containers.values()) container.state = "NEW";
    for (const { name } of this.scenario.nodes) this.node(name);
    return this;
  }

  machine(node, more = {}) {
    return this.emit(nmOf(node), { type: "machine", node, memory: 4 * GB, vcores: 4, kept: false, ...more });
  }

  node(node, more = {}) {
    const size = { memory: 4 * GB, vcores: 4 };
    return this.emit(this.rm, {
      type: "node",
      node,
      state: "RUNNING",
      rack: "/r",
      label: "",
      ...size,
      ...more,
    });
  }

  submit(name, queue, key = name) {
    this.#apps.set(key, { app: applicationId(1, this.#apps.size + 1), name, queue });
    this.app(key, "ACCEPTED").attempt(key, "RUNNING").app(key, "RUNNING");
    return this.emit("client1", { type: "submit", app: this.idOf(key), name, tasks: task.count });
  }

  idOf(name) {
    return this.#apps.get(name).app;
  }

  app(name, state, more = {}) {
    return this.emit(this.rm, { type: "app", ...this.#apps.get(name), user: "alice", state, ...more });
  }

  finish(name) {
    return this.attempt(name, "FINISHED").app(name, "FINISHED", { finalStatus: "SUCCEEDED" });
  }

  attempt(name, state, attempt = 1) {
    return this.emit(this.rm, { type: "attempt", app: this.idOf(name), attempt, state });
  }

  ask(name, count, { gb = 1, ...more } = {}) {
    const { app, queue } = this.#apps.get(name);
    const size = { memory: gb * GB, vcores: 1 };
    return this.emit(this.rm, { type: "ask", app, ask: "1", queue, label: "", ...size, count, ...more });
  }

  blocked(name, reason, more = {}) {
    const { app, queue } = this.#apps.get(name);
    return this.emit(this.rm, { type: "blocked", app, reason, queue, ...more });
  }

  /** Returns the container's id. */
  grant(name, node, { gb = 1, am = false, task = `0.${this.#granted}`, vcores = 1 } = {}) {
    const owner = this.#apps.get(name);
    const container = containerId(containerIdPrefix(owner.app, 1, this.epoch), ++this.#granted);
    const about = { container, ...owner, node, memory: gb * GB, vcores, am };
    this.#containers.set(container, { about, state: "NEW", task: am ? undefined : task });
    this.move(container, "ALLOCATED", { ask: am ? "am" : "1" });
    return container;
  }

  /** Asks for a container, and takes it all the way to running. */
  run(name, node, options = {}) {
    this.ask(name, 1, { gb: options.gb, ask: options.am ? "am" : "1" });
    const id = this.grant(name, node, options);
    this.move(id, "ACQUIRED").process(id, "started").move(id, "RUNNING");
    return id;
  }

  /** Has the app run 1 GB containers in all of a node. */
  fill(name, node) {
    return [1, 2, 3, 4].map(() => this.run(name, node));
  }

  move(id, to, more = {}) {
    const container = this.#containers.get(id);
    this.emit(this.rm, { type: "container", ...container.about, from: container.state, to, ...more });
    container.state = to;
    return this;
  }

  process(id, state, more = {}) {
    const { about, task } = this.#containers.get(id);
    const { container, app, node, memory, vcores } = about;
    const event = { type: "process", container, app, node, memory, vcores, state, task, progressMs: 0 };
    return this.emit(nmOf(node), { ...event, ...more });
  }

  heard(id, exit) {
    return this.emit(attemptId(this.#containers.get(id).about.app, 1), {
      type: "heard",
      container: id,
      exit,
    });
  }

  complete(id) {
    return this.process(id, "exited", { exit: 0 }).move(id, "COMPLETED", { exit: 0 }).heard(id, 0);
  }

  notice(container, more = {}) {
    const terms = { reason: "guarantee", contract: "strict", for: "root.b", deadline: this.t + 15_000 };
    return this.emit(this.rm, { type: "notice", container, ...terms, ...more });
  }

  cancel(container) {
    return this.emit(this.rm, { type: "cancel", container, reason: "guarantee", for: "root.b" });
  }

  claim(name, node, state = "placed") {
    return this.emit(this.rm, { type: "hold", hold: 1, kind: "claim", state, app: this.idOf(name), node });
  }

  reassign(container, name) {
    const { app, queue } = this.#apps.get(name);
    return this.emit(this.rm, { type: "reassign", container, for: queue, forApp: app });
  }

  preempt(id, progressMs = 0) {
    return this.move(id, "KILLED", { exit: -102 }).process(id, "exited", { exit: -102, progressMs });
  }

  release(id, more = {}) {
    return this.move(id, "RELEASED", { exit: -100 }).process(id, "exited", { exit: -100, ...more });
  }

  /** Warns a container, and kills it once the grace has passed. */
  take(id, notice = {}) {
    this.notice(id, notice);
    this.t += 15_000;
    return this.preempt(id);
  }

  end(more = {}) {
    return this.emit("runner", { type: "end", reason: "until", maxLagMs: 0, unfired: [], ...more });
  }

  checker() {
    return checkerOf(this.scenario, this.events);
  }

  /** Ends the log, and checks it. */
  summary(end = {}) {
    return this.end(end).checker().summary({ wallMs: 0 });
  }
}

const nmOf = (node) => `nm${node.slice(1)}`;

export function checkerOf(scenario, events, options = {}) {
  const checker = new Checker(scenario, options);
  for (const event of events) checker.observe(event);
  return checker;
}

export const rulesOf = (remarks) => remarks.map(({ rule }) => rule);
