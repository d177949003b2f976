import type { Event } from "../../shared/protocol/events.ts";
import { NatsServer } from "../../shared/runtime/nats/server.ts";
import { runScenario } from "../cluster/live/run.ts";
import type { Player } from "./play-case.ts";

const TICK_MS = 100;

/** Each running case has a server to itself: admitting an AM reloads it, which drops whoever is connecting. */
export class ServerPool {
  readonly #all: NatsServer[] = [];
  readonly #idle: NatsServer[] = [];

  async use(task: (server: NatsServer) => Promise<unknown>): Promise<void> {
    const server = this.#idle.pop() ?? (await NatsServer.start());
    if (!this.#all.includes(server)) this.#all.push(server);
    await task(server);
    this.#idle.push(server);
  }

  async close(): Promise<void> {
    await Promise.all(this.#all.map((server) => server.close()));
  }
}

/** The RM and the NMs run in this process, over NATS, so that a case starts no process but its AM. */
export function livePlayer(servers: ServerPool): Player {
  return async (scenario, { onEvent, onOutput, onTick, signal }) => {
    let last: { t: number; wallMs: number } | undefined;
    const ticker = setInterval(() => last && onTick(last.t + performance.now() - last.wallMs), TICK_MS);
    const stamped = (event: Event) => {
      last = { t: event.t, wallMs: performance.now() };
      onEvent(event);
    };
    const controls = { inProcess: true, logLevel: "silent", onEvent: stamped, onOutput, signal };
    try {
      await servers.use((server) => runScenario(scenario, { ...controls, server }));
    } finally {
      clearInterval(ticker);
    }
  };
}
