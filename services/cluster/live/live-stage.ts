/** Who is running where, and what a fault does to real processes. */
import { byNumberedName } from "../../../shared/format/names.ts";
import { type Address, roleOf } from "../../../shared/protocol/ids.ts";
import type { Launch } from "../../../shared/runtime/actor.ts";
import type { NetworkRule } from "../../../shared/runtime/edge/network.ts";
import type { ArmedTrigger } from "../../../shared/runtime/edge/triggers.ts";
import { EXIT_KILLED, EXIT_NOT_STARTED } from "../../../shared/runtime/launchers/custody.ts";
import type { NatsServer } from "../../../shared/runtime/nats/server.ts";
import { within } from "../../../shared/runtime/within.ts";
import type { NodeSpec, Scenario } from "../../../shared/scenario/model.ts";
import { CLIENT, nodeManagerOptions, settingsOf } from "../cast.ts";
import { NATS, type Stage } from "../stage.ts";
import type { Part, Report, Role } from "./control.ts";
import type { HostHandle } from "./host-handle.ts";
import type { Hosts } from "./hosts.ts";
import { Launches } from "./launches.ts";
import type { OutsideAms } from "./outside-ams.ts";
import type { Placement } from "./placement.ts";
import type { Presence } from "./presence.ts";

export interface LiveStageOptions {
  readonly scenario: Scenario;
  readonly hosts: Hosts;
  /** The runner's own host, where the client is. */
  readonly home: HostHandle;
  readonly place: Placement;
  readonly outsideAms: OutsideAms;
  readonly server: NatsServer | undefined;
  readonly clusterTimestamp: number;
  failed(error: unknown): void;
}

/** A host on another machine may have gone without a word. */
const CONFIRM_KILL_WALL_MS = 5000;

export class LiveStage implements Stage {
  readonly #options: LiveStageOptions;
  readonly #present = new Map<Address, Presence>();
  /** The latest life of each RM and NM. An AM has only one. */
  readonly #lives = new Map<Address, number>();
  readonly #nodes = new Map<Address, NodeSpec>();
  readonly #addressByNode = new Map<string, Address>();
  readonly #launches = new Launches((owner, id, code) => this.#tellExit(owner, id, code));
  #dying: Promise<unknown> = Promise.resolve();
  #closing = false;

  constructor(options: LiveStageOptions) {
    this.#options = options;
    if (options.server) this.#present.set(NATS, serverPresence(options.server));
  }

  /** Resolves once all that has been killed so far is dead. */
  get dying(): Promise<unknown> {
    return this.#dying;
  }

  /** In the scenario's order, which is not the order in which they start. */
  get nodes(): NodeSpec[] {
    return [...this.#nodes].sort(([one], [other]) => byNumberedName(one, other)).map(([, node]) => node);
  }

  get rms(): Address[] {
    return [...this.#lives.keys()].filter((address) => roleOf(address) === "rm");
  }

  nodeNamed(name: string): NodeSpec | undefined {
    return this.#nodes.get(this.addressOfNode(name) ?? "");
  }

  addressOfNode(name: string): Address | undefined {
    return this.#addressByNode.get(name);
  }

  residentsOf(host: HostHandle): Address[] {
    return [...this.#present].flatMap(([address, presence]) => (presence.host === host ? address : []));
  }

  isUp(address: Address): boolean {
    return this.#present.has(address);
  }

  pidOf(address: Address): number | undefined {
    return this.#present.get(address)?.pid;
  }

  diesWith(address: Address, daemonOnly: boolean): Address[] {
    return daemonOnly ? [] : this.#launches.runningOn(address).filter((attempt) => this.isUp(attempt));
  }

  kill(address: Address, daemonOnly: boolean): void {
    const presence = this.#present.get(address);
    if (!presence) return;
    this.#present.delete(address);
    const dead = within(CONFIRM_KILL_WALL_MS, presence.kill(!daemonOnly));
    this.#dying = Promise.all([this.#dying, dead]).then(() => {});
    // The fault's event is stamped once its victims are dead, and must come before anyone hears of them.
    if (roleOf(address) === "am")
      this.#dying.then(() => setImmediate(() => this.#launches.ended(address, EXIT_KILLED)));
    else if (!daemonOnly) this.#machineDied(address);
  }

  restart(address: Address, kept: boolean): void {
    const { scenario, server, clusterTimestamp, failed } = this.#options;
    const node = this.#nodes.get(address);
    if (node) this.#start(address, { role: "nm", options: nodeManagerOptions(scenario, node, kept) });
    else if (roleOf(address) === "rm") {
      this.#start(address, { role: "rm", settings: settingsOf(scenario), clusterTimestamp });
    } else if (address === NATS && server) {
      this.#present.set(NATS, serverPresence(server));
      server.restart().catch(failed);
    }
  }

  pause(address: Address): void {
    this.#present.get(address)?.pause();
  }

  resume(address: Address): void {
    this.#present.get(address)?.resume();
    this.#options.hosts.noteResume();
  }

  addNode(address: Address, node: NodeSpec): void {
    this.#nodes.set(address, node);
    this.#addressByNode.set(node.name, address);
    this.restart(address, false);
  }

  setNetwork(rules: readonly NetworkRule[]): void {
    this.#options.hosts.broadcast({ do: "network", rules });
  }

  setTriggers(armed: readonly ArmedTrigger[]): void {
    this.#options.hosts.broadcast({ do: "triggers", armed });
  }

  hear(report: Exclude<Report, { is: "matched" | "leaving" }>): void {
    if (report.is === "launch") this.#launch(report.owner, report.life, report.launch);
    else if (report.is === "attach") this.#launches.attach(report.owner, report.id);
    else if (report.is === "kill") this.kill(this.#launches.attemptOf(report.id) ?? "", false);
    else if (report.life === (this.#lives.get(report.address) ?? 1)) this.#ended(report.address, report.code);
  }

  /** Starts nothing more, and brings back whatever is needed for every host to end in good order. */
  close(): void {
    this.#closing = true;
    if (!this.isUp(NATS)) this.restart(NATS, false);
    for (const presence of this.#present.values()) presence.resume();
  }

  #start(address: Address, role: Role): boolean {
    if (this.#closing) return false;
    const life = (this.#lives.get(address) ?? 0) + 1;
    const part: Part = { ...role, address, life };
    const presence = this.#options.place(part);
    if (!presence) return false;
    if (role.role !== "am") this.#lives.set(address, life);
    this.#present.set(address, presence);
    presence.host?.order({ do: "start", part });
    return true;
  }

  #launch(owner: Address, life: number, { id, attempt, work }: Launch): void {
    if (this.#closing || !this.#launches.add({ id, owner, attempt }, life)) return;
    if (work.kind === "command") {
      const exited = (code: number) => this.#ended(attempt, code);
      this.#present.set(
        attempt,
        this.#options.outsideAms.start(attempt, work.environment.USURP_JOB ?? "", exited),
      );
    } else if (!this.#start(attempt, { role: "am", job: work.job })) {
      this.#launches.ended(attempt, EXIT_NOT_STARTED);
    }
  }

  #ended(address: Address, code: number): void {
    const presence = this.#present.get(address);
    this.#present.delete(address);
    if (!presence || this.#closing) return;
    presence.ended?.();
    if (roleOf(address) === "am") this.#launches.ended(address, code);
    else this.#machineDied(address);
  }

  #machineDied(address: Address): void {
    const attempts = this.#launches.runningOn(address);
    this.#launches.machineDied(address, this.#lives.get(address) ?? 0);
    for (const attempt of attempts) this.kill(attempt, false);
  }

  #tellExit(owner: Address, id: string, code: number): boolean {
    const host = owner === CLIENT ? this.#options.home : this.#present.get(owner)?.host;
    host?.order({ do: "exited", id, code });
    return host !== undefined;
  }
}

function serverPresence(server: NatsServer): Presence {
  return {
    get pid() {
      return server.pid;
    },
    kill: async () => server.signal("SIGKILL"),
    pause: () => server.signal("SIGSTOP"),
    resume: () => server.signal("SIGCONT"),
  };
}
