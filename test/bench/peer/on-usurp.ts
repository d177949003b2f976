import { join } from "node:path";
import { execa } from "execa";
import { simulate } from "../../../services/api/simulate.ts";
import { type Sample, samplesOf } from "../sls/run.ts";
import type { Workload } from "./workloads.ts";

const WEIGH_EVERY_MS = 2000;
const SAMPLE_EVERY_MS = 100;

/** The resident memory of a process and its children: for a run, its hosts and the NATS server. */
async function familyMb(pid: number): Promise<number> {
  const { stdout } = await execa("ps", ["-A", "-o", "pid=", "-o", "ppid=", "-o", "rss="]);
  const rows = stdout.split("\n").map((row) => row.trim().split(/\s+/).map(Number));
  return rows.reduce((mb, [own, parent, kb]) => (own === pid || parent === pid ? mb + kb / 1024 : mb), 0);
}

export async function onUsurp(
  workload: Workload,
  untilMs: number,
  isEnough?: (samples: Sample[]) => boolean,
) {
  const script = join(import.meta.dirname, "sampled-run.mjs");
  const child = execa("node", [script, workload.trace, workload.nodes, String(untilMs)], {
    buffer: { stdout: false },
  });
  const weights = [];
  const weighing = setInterval(() => weights.push(familyMb(child.pid)), WEIGH_EVERY_MS);
  const samples = await samplesOf(child, isEnough).finally(() => clearInterval(weighing));
  return { samples, peakMb: Math.max(...(await Promise.all(weights))) };
}

/** In virtual time, and so as fast as the cluster's room and its heartbeats allow on any machine. */
export async function withNoLag({ trace, nodes }: Workload) {
  const samples = [];
  let ended = 0;
  const onEvent = ({ type, t, exit }) => {
    while (samples.length * SAMPLE_EVERY_MS < t)
      samples.push({ atMs: samples.length * SAMPLE_EVERY_MS, ended });
    if (type === "container" && exit !== undefined) ended++;
  };
  await simulate({ trace, nodes, onEvent });
  return { samples };
}
