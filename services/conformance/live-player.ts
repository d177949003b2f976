import type { Event } from "../../shared/protocol/events.ts";
import { runScenario } from "../cluster/live/run.ts";
import type { Player } from "./play-case.ts";

const TICK_MS = 100;

/** Each case has a NATS server of its own, so none can disturb another. The RM and NMs run in this process. */
export const playLive: Player = async (scenario, { onEvent, onOutput, onTick, signal }) => {
  let last: { t: number; wallMs: number } | undefined;
  const ticker = setInterval(() => last && onTick(last.t + performance.now() - last.wallMs), TICK_MS);
  const stamped = (event: Event) => {
    last = { t: event.t, wallMs: performance.now() };
    onEvent(event);
  };
  try {
    await runScenario(scenario, { inProcess: true, logLevel: "silent", onEvent: stamped, onOutput, signal });
  } finally {
    clearInterval(ticker);
  }
};
