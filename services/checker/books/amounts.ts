import type { Resource } from "../../../shared/protocol/resource.ts";
import type { PreemptionFigures } from "../summary.ts";

export const nothing = (): Resource => ({ memory: 0, vcores: 0 });

export function add(sum: Resource, each: Resource, times: number): void {
  sum.memory += each.memory * times;
  sum.vcores += each.vcores * times;
}

export const gbSeconds = (mb: number, ms: number) => (mb / 1024) * (ms / 1000);

export const noPreemption = (): PreemptionFigures => ({
  warned: 0,
  cancelled: 0,
  yielded: 0,
  killed: 0,
  useless: 0,
  observed: 0,
  lostGbSeconds: 0,
  savedGbSeconds: 0,
  overheadGbSeconds: 0,
});
