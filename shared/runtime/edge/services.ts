/** The journal, the store and the launcher as an actor sees them: across the network, and answering in steps. */
import { type Exited, type Journal, type Launcher, patience, type Store } from "../actor.ts";
import type { Edge } from "./edge.ts";
import type { Host } from "./host.ts";
import type { Link } from "./link.ts";
import { STORE, UNTOUCHED } from "./network.ts";

const STORE_TIMEOUT_MS = 2000;
const REQUEST = { kind: "request", call: STORE } as const;
const REPLY = { kind: "reply", call: STORE } as const;

type Done<Result> = (result: Result) => void;

export class StoreAccess implements Journal, Store {
  readonly #edge: Edge;
  readonly #host: Host;
  readonly #link: Link;

  constructor(edge: Edge, host: Host, link: Link) {
    this.#edge = edge;
    this.#host = host;
    this.#link = link;
  }

  read(...[after, done]: Parameters<Journal["read"]>): void {
    this.#exchange((answer) => this.#host.journal.read(after, answer), done, undefined);
  }

  append(...[expectedLast, batch, done]: Parameters<Journal["append"]>): void {
    this.#exchange((answer) => this.#host.journal.append(expectedLast, batch, answer), done, "unknown");
  }

  trim(before: number): void {
    this.#tell(() => this.#host.journal.trim(before));
  }

  get(...[owner, name, done]: Parameters<Store["get"]>): void {
    this.#exchange((answer) => this.#host.store.get(owner, name, answer), done, undefined);
  }

  put(...[owner, name, version, value, done]: Parameters<Store["put"]>): void {
    this.#exchange((answer) => this.#host.store.put(owner, name, version, value, answer), done, "unknown");
  }

  drop(owner: string): void {
    this.#tell(() => this.#host.store.drop(owner));
  }

  /** Like a message, a request leaves when the step ends, so a triggered kill can come before it. */
  #tell(operation: () => void, disturbed?: () => void): void {
    this.#edge.onRelease(() => {
      const arrivals = this.#link.arrivals(this.#edge.address, STORE, REQUEST);
      if (arrivals !== UNTOUCHED) disturbed?.();
      this.#link.carry(arrivals.slice(0, 1), operation);
    });
  }

  #exchange<Result>(
    operation: (answer: Done<Result>) => void,
    done: Done<Result>,
    silence: NoInfer<Result>,
  ): void {
    let settled = false;
    const settle = (result: Result) => {
      if (!settled) this.#edge.run(() => done(result));
      settled = true;
    };
    const giveUpLater = () => {
      const atMs = this.#host.now() + patience(this.#host, STORE_TIMEOUT_MS);
      this.#host.at(atMs, () => settle(silence), this.#edge);
    };
    const answer = (result: Result) => {
      const arrivals = this.#link.arrivals(STORE, this.#edge.address, REPLY);
      if (arrivals !== UNTOUCHED) giveUpLater();
      this.#link.carry(arrivals, () => settle(result));
    };
    this.#tell(() => operation(answer), giveUpLater);
  }
}

export function steppedLauncher(edge: Edge, launcher: Launcher): Launcher {
  const inStep =
    (exited: Exited): Exited =>
    (code, diagnostics) =>
      edge.run(() => exited(code, diagnostics));
  return {
    launch: (launch, exited) => launcher.launch(launch, inStep(exited)),
    attach: (id, exited) => launcher.attach(id, inStep(exited)),
    kill: (id) => launcher.kill(id),
  };
}
