/** sampled-run.mjs TRACE NODES UNTIL_MS: a live run of the built library, which prints samples as SLS's runner does. */
import { run } from "../../../dist/index.js";

const [trace, nodes, untilMs] = process.argv.slice(2);
const enough = new AbortController();
process.stdin.once("data", () => enough.abort()).unref();

const { verdict, violations, missing } = await run({
  trace,
  nodes,
  until: `${untilMs}ms`,
  signal: enough.signal,
  // These are the checker's counts, so a container is counted only once it has been checked.
  onProgress({ nowMs: atMs, containers: { granted, live }, lagMs }) {
    const isRunning = atMs > 0 && atMs < untilMs && !enough.signal.aborted;
    if (isRunning) console.log(JSON.stringify({ atMs, granted, ended: granted - live, lagMs }));
  },
});
if (verdict === "fail") throw new Error(`The run failed: ${JSON.stringify({ violations, missing })}`);
