import type { Cluster } from "./cluster.ts";
import type { Nodes } from "./nodes.ts";
import type { Tokens } from "./tokens.ts";

/** What the gateway's services share. */
export interface Site {
  readonly cluster: Cluster;
  readonly tokens: Tokens;
  readonly nodes: Nodes;
  /** Absolute. */
  readonly confDir: string;
  readonly allowExec: boolean;
  /** The live apps whose AM is a command, on a cluster that runs none. */
  readonly idleApps: Set<string>;
}
