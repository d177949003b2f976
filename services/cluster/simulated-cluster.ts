import type { EndEvent, Event } from "../../shared/protocol/events.ts";
import { type Address, RUNNER, roleOf } from "../../shared/protocol/ids.ts";
import type { NetworkRule } from "../../shared/runtime/edge/network.ts";
import type { ArmedTrigger } from "../../shared/runtime/edge/triggers.ts";
import { Simulation, type SimulationOptions } from "../../shared/runtime/sim/simulation.ts";
import type { NodeSpec, Scenario } from "../../shared/scenario/model.ts";
import { BuiltInAm } from "../am/builtin-am.ts";
import { NodeManager } from "../nm/node-manager.ts";
import type { PolicyFactory } from "../rm/policy.ts";
import { ResourceManager } from "../rm/resource-manager.ts";
import { CLIENT, nmAddress, nodeManagerOptions, recordsMessages, rmAddress, settingsOf } from "./cast.ts";
import { Client } from "./client.ts";
import { TOTAL_LOSS } from "./faults/network-faults.ts";
import { Runner } from "./runner.ts";
import { NATS, type Stage } from "./stage.ts";

/** Fixed, so that ids are the same in every replay. */
const CLUSTER_TIMESTAMP = 1_700_000_000_000;

const NO_NATS: NetworkRule = { id: 0, targets: ["*"], peers: ["*"], ...TOTAL_LOSS };

export type SimulationModes = Partial<
  Pick<SimulationOptions, "recordMessages" | "everyBeat" | "transcoder" | "createAm">
>;

/** A scenario's actors on the simulated runtime. */
export class SimulatedCluster implements Stage {
  readonly #scenario: Scenario;
  readonly #policy: PolicyFactory;
  readonly #simulation: Simulation;
  readonly #runner: Runner;
  readonly #nodes = new Map<Address, NodeSpec>();
  #rules: readonly NetworkRule[] = [];
  #nats: "up" | "paused" | "down" = "up";
  #endReason: EndEvent["reason"] = "interrupted";

  constructor(
    scenario: Scenario,
    policy: PolicyFactory,
    record: (event: Event) => void,
    modes: SimulationModes,
  ) {
    this.#scenario = scenario;
    this.#policy = policy;
    this.#simulation = new Simulation({
      ...modes,
      ...(recordsMessages(scenario) && { recordMessages: true, everyBeat: true }),
      seed: scenario.seed,
      createAm: modes.createAm ?? ((context, job) => new BuiltInAm(context, job)),
      matched: (matches) => this.#runner.matched(matches),
      record: (event) => {
        record(event);
        this.#runner.observe(event);
      },
    });
    const onEnd = (reason: EndEvent["reason"]) => {
      this.#endReason = reason;
      this.#simulation.clock.halt();
    };
    const options = { scenario, stage: this, mode: "sim", onEnd } as const;
    this.#runner = this.#simulation.spawn(RUNNER, (context) => new Runner(context, options)).actor;
    for (let index = 0; index < scenario.cluster.rms; index++) this.restart(rmAddress(index), false);
    for (const [index, node] of scenario.nodes.entries()) this.addNode(nmAddress(index), node);
    this.#simulation.spawn(CLIENT, (context) => new Client(context, scenario));
  }

  /** Plays a little further. False once the run is over. */
  advance(turns: number): boolean {
    return this.#simulation.clock.advance(turns);
  }

  end(): void {
    this.#runner.end(this.#endReason, 0);
  }

  isUp(address: Address): boolean {
    return address === NATS ? this.#nats !== "down" : this.#simulation.isUp(address);
  }

  pidOf(): undefined {
    return undefined;
  }

  diesWith(address: Address, daemonOnly: boolean): Address[] {
    return daemonOnly ? [] : this.#simulation.processes.attemptsOn(address);
  }

  kill(address: Address, daemonOnly: boolean): void {
    if (address === NATS) this.#setNats("down");
    for (const each of [address, ...this.diesWith(address, daemonOnly)]) this.#simulation.kill(each);
  }

  restart(address: Address, kept: boolean): void {
    const scenario = this.#scenario;
    const node = this.#nodes.get(address);
    if (node) {
      const options = nodeManagerOptions(scenario, node, kept);
      this.#simulation.spawn(address, (context) => new NodeManager(context, options));
    } else if (roleOf(address) === "rm") {
      const options = {
        settings: settingsOf(scenario),
        policy: this.#policy,
        clusterTimestamp: CLUSTER_TIMESTAMP,
      };
      this.#simulation.spawn(address, (context) => new ResourceManager(context, options));
    } else if (address === NATS) this.#setNats("up");
  }

  pause(address: Address): void {
    if (address === NATS) this.#setNats("paused");
    else this.#simulation.pause(address);
  }

  resume(address: Address): void {
    if (address === NATS) this.#setNats("up");
    else this.#simulation.resume(address);
  }

  addNode(address: Address, node: NodeSpec): void {
    this.#nodes.set(address, node);
    this.restart(address, false);
  }

  setNetwork(rules: readonly NetworkRule[]): void {
    this.#rules = rules;
    this.#simulation.setNetwork(this.#nats === "up" ? rules : [...rules, NO_NATS]);
  }

  setTriggers(triggers: readonly ArmedTrigger[]): void {
    this.#simulation.triggers.armed = triggers;
  }

  /** There is no server to stop: while it is away, every message is lost. */
  #setNats(state: "up" | "paused" | "down"): void {
    this.#nats = state;
    this.setNetwork(this.#rules);
  }
}
