import { BLIND } from "./blind.ts";
import { BUSY_CAPACITY } from "./busy-capacity.ts";
import { BUSY_FAIR } from "./busy-fair.ts";
import { CAPACITY } from "./capacity.ts";
import { FAIR } from "./fair.ts";
import type { Workload } from "./parts.ts";

export const WORKLOADS = { ...CAPACITY, ...BUSY_CAPACITY, ...FAIR, ...BUSY_FAIR, ...BLIND };

export function workloadNamed(name: string): Workload {
  const workload = WORKLOADS[name];
  if (workload) return workload;
  throw new Error(`No workload is named ${name}. Choose from ${Object.keys(WORKLOADS).join(", ")}.`);
}
