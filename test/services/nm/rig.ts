import { replyTo } from "../../../shared/runtime/rpc.ts";
import { MemoryStore } from "../../../shared/runtime/sim/storage.ts";

export const APP = "application_1_0001";
export const ATTEMPT = "appattempt_1_0001_000001";

export function grantOf(number, { token = {}, ...rest } = {}) {
  return {
    id: `container_1_0001_01_${String(number).padStart(6, "0")}`,
    nodeId: "n1",
    nodeAddress: "nm1",
    rack: "/r1",
    resource: { memory: 1024, vcores: 1 },
    priority: 0,
    allocationRequestId: 0,
    containerToken: {
      app: APP,
      epoch: 0,
      nodeLife: 1,
      serial: number,
      grantedMs: 0,
      expiresMs: 600_000,
      ...token,
    },
    ...rest,
  };
}

/** One actor on its own, so that a test decides the order of all that reaches it. */
export class Rig {
  sent = [];
  events = [];
  nowMs = 0;
  exitCode = undefined;
  processes = new Map();
  #timers = new Set();
  #pending = [];

  constructor(
    address,
    create,
    { life = 1, nowMs = 0, speed = 0, store = new MemoryStore(structuredClone) } = {},
  ) {
    const later = (done) => (result) => this.#pending.push(() => done(result));
    this.store = store;
    this.nowMs = nowMs;
    this.actor = create({
      address,
      life,
      speed,
      log: { warn() {} },
      store: {
        get: (owner, name, done) => store.get(owner, name, later(done)),
        put: (owner, name, version, value, done) => store.put(owner, name, version, value, later(done)),
      },
      launcher: {
        launch: (launch, exited) => this.processes.set(launch.id, { ...launch, exited }),
        attach: (id, exited) => this.processes.set(id, { id, exited }),
        kill: (id) => Object.assign(this.processes.get(id), { killed: true }),
      },
      now: () => this.nowMs,
      send: (message) => this.sent.push(message),
      emit: (event) => this.events.push({ ...event, t: this.nowMs }),
      defer: (callback) => this.#pending.push(callback),
      beatEvery() {},
      exit: (code) => Object.assign(this, { exitCode: code }),
      after: (delayMs, callback) => {
        const timer = { atMs: this.nowMs + delayMs, callback };
        this.#timers.add(timer);
        return { cancel: () => this.#timers.delete(timer) };
      },
    });
    this.step(() => this.actor.start());
  }

  /** Returns the messages that the step sent. */
  step(action) {
    const before = this.sent.length;
    action();
    while (this.#pending.length > 0) this.#pending.shift()();
    return this.sent.slice(before);
  }

  beat() {
    return this.step(() => this.actor.beat());
  }

  receive(message) {
    return this.step(() => this.actor.receive(message));
  }

  answer(request, body, { epoch = 0, error } = {}) {
    const fromRm = request.to === "rm";
    const failure = error && { name: error, message: "" };
    return this.receive(
      replyTo(request, fromRm ? "rm1" : request.to, fromRm ? epoch : undefined, body, failure),
    );
  }

  wait(ms) {
    const before = this.sent.length;
    const endMs = this.nowMs + ms;
    for (;;) {
      const [timer] = [...this.#timers].sort((a, b) => a.atMs - b.atMs);
      if (!timer || timer.atMs > endMs) break;
      this.#timers.delete(timer);
      this.nowMs = timer.atMs;
      this.step(timer.callback);
    }
    this.nowMs = endMs;
    return this.sent.slice(before);
  }
}
