import { InputError, type Where } from "./input-error.ts";

const MB = 2 ** 20;

/** Input past one of these is refused. Each is far above real use. */
export const LIMITS = {
  nodes: { most: 200_000, of: "nodes" },
  beatRate: { most: 10_000_000, of: "node heartbeats a second" },
  // The summary of 800,000 would be longer than a string can be.
  apps: { most: 500_000, of: "apps" },
  tasks: { most: 1_000_000_000, of: "tasks" },
  taskGroups: { most: 5_000_000, of: "task groups" },
  size: { most: 2 ** 31, of: "MB or vcores in a node or a container" },
  queues: { most: 50_000, of: "queues" },
  queueDepth: { most: 50, of: "levels of queues" },
  nesting: { most: 120, of: "levels of nesting" },
  values: { most: 2_000_000, of: "values in a scenario" },
  scenarioLines: { most: 1_000_000, of: "lines in a scenario file" },
  scenarioBytes: { most: 16 * MB, of: "bytes in a scenario file" },
  appsBytes: { most: 500 * MB, of: "bytes in a file of apps" },
  xmlElements: { most: 1_000_000, of: "XML elements, includes counted" },
  xmlBytes: { most: 32 * MB, of: "bytes of XML, includes counted" },
  includes: { most: 1000, of: "included files" },
  substitutions: { most: 20, of: "variable substitutions in a value" },
  recordBytes: { most: 400 * MB, of: "bytes in a JSON record" },
  lineBytes: { most: 16 * MB, of: "bytes in a line" },
  gzipRatio: { most: 100, of: "bytes from each byte of a gzip file" },
  traceFiles: { most: 500, of: "files in a trace" },
  traceBytes: { most: 64 * 1024 * MB, of: "bytes in a trace file" },
} as const;

export function checkLimit(limit: keyof typeof LIMITS, amount: number, where?: Where): void {
  const { most, of } = LIMITS[limit];
  if (amount > most) throw new InputError(`over the limit of ${most.toLocaleString("en")} ${of}`, where);
}
