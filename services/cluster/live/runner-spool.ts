import type { Event } from "../../../shared/protocol/events.ts";
import { RUNNER } from "../../../shared/protocol/ids.ts";
import type { Turn } from "./control.ts";
import type { SpoolWriter } from "./spool.ts";

const isKill = (event: Event) => event.type === "fault" && event.do === "kill";

/**
 * A real kill takes time, and its victim runs on meanwhile. So the runner logs a kill once it has taken
 * effect, at the time that `dead` gives, and nothing is ever heard from a life after its death.
 */
export function withKillsConfirmed(spool: SpoolWriter, dead: () => Promise<number>): SpoolWriter {
  let earliestMs = 0;
  const append = (turn: Turn) => {
    for (const event of turn.events) {
      if (event.actor === RUNNER) event.t = Math.max(event.t, earliestMs);
    }
    return spool.append(turn);
  };
  const appendOnceDead = async (turn: Turn) => {
    earliestMs = await dead();
    await append(turn);
  };
  return { ...spool, append: (turn) => (turn.events.some(isKill) ? appendOnceDead(turn) : append(turn)) };
}
