import type { Resource } from "../../../../shared/protocol/resource.ts";
import type { Account } from "../../ledger/account.ts";
import { fits } from "../../ledger/tally.ts";
import type { Cluster } from "../../policy.ts";
import type { Asker } from "./asker.ts";
import { contested, standing } from "./standing.ts";

interface Failure {
  readonly rights: string;
  readonly size: Resource;
  readonly standing: number;
}

/** A round's failed searches. A sibling with the same rights, that wants no less and stands no lower, fails too. */
export class Failures {
  readonly #cluster: Cluster;
  readonly #byParent = new Map<Account | undefined, Failure[]>();

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
  }

  foretell(asker: Asker): boolean {
    const branch = this.#branchOf(asker);
    const failures = this.#byParent.get(branch.parent);
    if (!failures) return false;
    const next = failureOf(asker, branch);
    return failures.some((earlier) => covers(earlier, next));
  }

  /** An ask that shuns some nodes says nothing of the others. */
  add(asker: Asker): void {
    const { relaxed, attempt } = asker.ask;
    if (!relaxed || attempt.blacklist.size > 0) return;
    const branch = this.#branchOf(asker);
    const failure = failureOf(asker, branch);
    const others = this.#byParent.get(branch.parent)?.filter((earlier) => !covers(failure, earlier)) ?? [];
    this.#byParent.set(branch.parent, [...others, failure]);
  }

  /** The lowest account of the asker's that has rivals. */
  #branchOf({ account }: Asker): Account {
    const { queue } = account;
    return queue.apps.length > 1 && contested(queue, this.#cluster) ? account : queue;
  }
}

function failureOf(asker: Asker, branch: Account): Failure {
  const { ask, account, owed, balances, shareIsDue } = asker;
  const priority = branch === account ? ask.app.priority : 0;
  const rights = `${priority} ${ask.am} ${owed} ${balances} ${shareIsDue} ${asker.within(branch)} ${asker.destitute(branch)}`;
  return { rights, size: ask.size, standing: standing(branch) };
}

function covers(earlier: Failure, next: Failure): boolean {
  return earlier.rights === next.rights && earlier.standing <= next.standing && fits(earlier.size, next.size);
}
