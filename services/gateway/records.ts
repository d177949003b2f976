/** What more than one of the services has to say. */
import type { ContainerStatus } from "../../shared/protocol/records.ts";
import { containerNumbers } from "./ids.ts";

export const RESOURCE_TYPES = [
  { name: "memory-mb", units: "Mi", type: "COUNTABLE" },
  { name: "vcores", units: "", type: "COUNTABLE" },
] as const;

export function containerStatus(status: ContainerStatus) {
  return { ...status, containerId: containerNumbers(status.containerId) };
}
