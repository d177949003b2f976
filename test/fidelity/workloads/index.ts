import { BLIND } from "./blind.ts";
import { CAPACITY } from "./capacity.ts";
import { FAIR } from "./fair.ts";
import { FRESH } from "./fresh.ts";
import { HELD_OUT } from "./held-out.ts";
import type { Workload } from "./parts.ts";
import { UNSEEN } from "./unseen.ts";

export const WORKLOADS = { ...CAPACITY, ...FAIR, ...HELD_OUT, ...UNSEEN, ...FRESH, ...BLIND };

export function workloadNamed(name: string): Workload {
  const workload = WORKLOADS[name];
  if (workload) return workload;
  throw new Error(`No workload is named ${name}. Choose from ${Object.keys(WORKLOADS).join(", ")}.`);
}
