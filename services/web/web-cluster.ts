import type { StandingCluster } from "../cluster/live/standing/standing-cluster.ts";

/** What the web server needs of a cluster that is up. */
export type WebCluster = Pick<
  StandingCluster,
  "scenario" | "client" | "checker" | "summary" | "zeroUnixMs" | "speed" | "nowMs" | "onEvent" | "apps"
>;
