/** Every subject of one cluster. NATS authorises by subject, so a sender's identity is read from there. */
import type { Address } from "../../protocol/ids.ts";

export class Subjects {
  readonly cluster: string;
  /** Calls travel on `<prefix>.<to>.<from>.<call>`. */
  readonly prefix: string;

  constructor(cluster: string) {
    this.cluster = cluster;
    this.prefix = `usurp.${cluster}`;
  }

  call(to: Address, from: Address, call: string): string {
    return `${this.prefix}.${to}.${from}.${call}`;
  }

  /** Where a caller that uses its client's `request()` has its replies sent. */
  inbox(address: Address): string {
    return `${this.prefix}.${address}.inbox`;
  }

  /** All that an outside AM may do: speak in its own name, and hear what is meant for it. */
  permissions(attempt: Address): { publish: string[]; subscribe: string[] } {
    return { publish: [this.call("*", attempt, "*")], subscribe: [`${this.prefix}.${attempt}.>`] };
  }

  /** State and control have a root of their own, out of reach of every pattern above. */
  internal(...tokens: string[]): string {
    return ["usurp-internal", this.cluster, ...tokens].join(".");
  }

  stream(name: string): string {
    return `usurp-${this.cluster}-${name}`;
  }
}
