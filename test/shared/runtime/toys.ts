import { Simulation } from "../../../shared/runtime/sim/simulation.ts";

export const ping = (from, to, n = 1) => ({
  kind: "request",
  from,
  to,
  call: "getCluster",
  life: 1,
  n,
  body: {},
});

/** A simulation of actors that are given as plain hooks, each of which gets its context first. */
export function toyWorld(options = {}) {
  const events = [];
  const simulation = new Simulation({
    seed: 1,
    record: (event) => events.push(event),
    matched() {},
    ...options,
  });
  const spawn = (address, hooks = {}) =>
    simulation.spawn(address, (context) => ({
      start: () => hooks.start?.(context),
      receive: (message) => hooks.receive?.(context, message),
      beat: () => hooks.beat?.(context),
      idle: hooks.idle,
      listener: hooks.listener,
    }));
  const at = (atMs, action) => simulation.clock.at(atMs, -1, action);
  const runUntil = (atMs) => {
    at(atMs, () => simulation.clock.halt());
    while (simulation.clock.advance(1000));
  };
  return { simulation, events, spawn, at, runUntil };
}
