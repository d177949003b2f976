/** What the RM stores. Nothing is written for a task's container: nodes report those again. */
import type { ApplicationReport } from "../../shared/protocol/reports.ts";
import type { Resource } from "../../shared/protocol/resource.ts";
import type { AppRecord } from "./apps/app.ts";
import type { AttemptRecord } from "./apps/attempt.ts";
import type { Leadership } from "./leadership.ts";

/** What an operator has done to a node. */
export interface NodeRecord {
  readonly size?: Resource | undefined;
  /** How long containers that exceed that size may run on; absent for as long as they like. */
  readonly overcommitTimeoutMs?: number | undefined;
  /** When its drain runs out; null for never. */
  readonly excluded?: { readonly untilMs: number | null } | undefined;
}

interface Records {
  /** By app id, as are the next two. An app's report replaces its other records when it ends. */
  app: AppRecord;
  attempt: AttemptRecord;
  report: ApplicationReport;
  /** By host name. */
  node: NodeRecord;
  /** Under the one id `current`. */
  revision: number;
}

/** Typed access to the journal's records. */
export class Durable {
  readonly #leadership: Leadership;

  constructor(leadership: Leadership) {
    this.#leadership = leadership;
  }

  get<Kind extends keyof Records>(kind: Kind, id: string): Records[Kind] | undefined {
    return this.#leadership.records.get(`${kind}/${id}`) as Records[Kind] | undefined;
  }

  all<Kind extends keyof Records>(kind: Kind): Records[Kind][] {
    const ofKind = [...this.#leadership.records].filter(([key]) => key.startsWith(`${kind}/`));
    return ofKind.map(([, value]) => value as Records[Kind]);
  }

  put<Kind extends keyof Records>(kind: Kind, id: string, value: Records[Kind], stored?: () => void): void {
    this.#leadership.write(`${kind}/${id}`, value, stored);
  }

  delete(kind: keyof Records, id: string): void {
    if (this.get(kind, id) !== undefined) this.#leadership.write(`${kind}/${id}`, null);
  }
}

/** A rough size. Only a submission can be large, through its task groups. */
export function weigh(value: unknown): number {
  const work = (value as Partial<AppRecord> | null)?.submission?.am?.work;
  return 4 + (work?.kind === "am" ? work.job.tasks.length : work ? 50 : 0);
}
