/** SLS with the settings that made it fastest. */
import { writeConf } from "../../fidelity/harness.ts";
import { temporaryFolder } from "../../fidelity/temporary-folder.ts";
import { capacityKeys, queues } from "../../fidelity/workloads/parts.ts";
import { runSls, type Sample } from "../sls/run.ts";
import type { Workload } from "./workloads.ts";

const JAVA_OPTIONS = ["-XX:+UseParallelGC", "-XX:+UseTransparentHugePages", "-Xms8g", "-Xmx8g", "-Xmn5g"];

const KEYS = {
  "yarn.sls.runner.pool.size": 2,
  // SLS turns the preemption monitor on whatever it is told, so it is left nothing to do.
  "yarn.resourcemanager.monitor.capacity.preemption.monitoring_interval": 3_600_000,
  ...capacityKeys({
    "node-locality-delay": -1,
    "rack-locality-additional-delay": 0,
    "per-node-heartbeat.maximum-container-assignments": -1,
    "per-node-heartbeat.maximum-offswitch-assignments": 10_000,
    "maximum-applications": 1_000_000,
    "maximum-am-resource-percent": 0.5,
  }),
};

const scheduling =
  (asynchronously: boolean) =>
  async (workload: Workload, untilMs: number, isEnough?: (samples: Sample[]) => boolean) => {
    const folder = temporaryFolder();
    const shares = workload.queues.map((name) => [name, 100 / workload.queues.length]);
    const keys = {
      ...KEYS,
      ...capacityKeys({ "schedule-asynchronously.enable": asynchronously }),
      ...queues(Object.fromEntries(shares)),
    };
    await writeConf(folder, { keys });
    return runSls(folder, { ...workload, untilMs, isEnough, logLevel: "ERROR", javaOptions: JAVA_OPTIONS });
  };

/** A scheduling thread of its own places a tenth more, but would walk a large idle cluster's nodes for nothing. */
export const onBusySls = scheduling(true);
export const onLargeSls = scheduling(false);
