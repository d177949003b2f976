/** The entry of every child process. Its first message briefs it, and the rest are lists of orders. */
import { on } from "node:events";
import type { Briefing, Order } from "./live/control.ts";
import { openWorker } from "./live/open-worker.ts";
import type { Worker } from "./live/worker.ts";
import { tuneV8 } from "./tune-v8.ts";

/** The runner shows our standard error to the user. */
function fail(error: unknown): never {
  console.error(error);
  process.exit(1);
}

process.on("disconnect", () => process.exit());

let worker: Worker | undefined;
for await (const [message] of on(process, "message")) {
  if (worker) for (const order of message as Order[]) worker.obey(order);
  else {
    ({ worker } = await openWorker(message as Briefing, fail));
    tuneV8();
  }
}
