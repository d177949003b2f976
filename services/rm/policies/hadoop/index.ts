/** Hadoop 3.4.1's decisions, flaws included. */
import type { PolicyFactory } from "../../policy.ts";
import { CapacityPolicy } from "./capacity/capacity-policy.ts";
import { FairPolicy } from "./fair/fair-policy.ts";

export const hadoopPolicy: PolicyFactory = (cluster) =>
  cluster.scheduler.type === "fair" ? new FairPolicy(cluster) : new CapacityPolicy(cluster);
