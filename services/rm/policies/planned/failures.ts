import type { Resource } from "../../../../shared/protocol/resource.ts";
import type { Account } from "../../ledger/account.ts";
import { fits } from "../../ledger/tally.ts";
import type { Cluster, Queue } from "../../policy.ts";
import type { Asker } from "./asker.ts";
import { queueAtMaxLater } from "./room.ts";
import { contested, standing } from "./standing.ts";

interface Failure {
  readonly rights: string;
  readonly size: Resource;
  readonly standing: number;
}

/** A round's failed searches. An asker with the same rights, that wants no less and stands no lower, fails too. */
export class Failures {
  readonly #cluster: Cluster;
  /** Those of the account's children. */
  readonly #ofChildren = new FailureLists();
  /** Those of anyone below the queue, which show that the donors outside it are not enough alone. */
  readonly #outside = new FailureLists();

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
  }

  /** The queue below which a node must have a candidate to be worth a try. Undefined if no node is. */
  scopeFor(asker: Asker): Queue | undefined {
    const branch = this.#branchOf(asker);
    if (this.#ofChildren.foretell(branch.parent, asker, branch)) return undefined;
    let scope = asker.account.queue;
    if (branch !== scope && this.#ofChildren.foretell(scope.parent, asker, scope)) return scope;
    while (scope.parent) {
      scope = scope.parent;
      if (this.#outside.foretell(scope, asker, scope)) break;
    }
    return scope;
  }

  add(asker: Asker): void {
    const { relaxed, attempt, size } = asker.ask;
    // An ask that shuns some nodes says nothing of the others.
    if (!relaxed || attempt.blacklist.size > 0) return;
    const branch = this.#branchOf(asker);
    this.#ofChildren.add(branch.parent, asker, branch);
    const leaf = asker.account.queue;
    if (queueAtMaxLater(leaf, size)) return;
    if (branch !== leaf) this.#ofChildren.add(leaf.parent, asker, leaf);
    for (let queue = leaf.parent; queue?.parent; queue = queue.parent) this.#outside.add(queue, asker, queue);
  }

  /** The lowest account of the asker's that has rivals. */
  #branchOf({ account }: Asker): Account {
    const { queue } = account;
    return queue.apps.length > 1 && contested(queue, this.#cluster) ? account : queue;
  }
}

class FailureLists {
  readonly #lists = new Map<Account | undefined, Failure[]>();

  foretell(key: Account | undefined, asker: Asker, branch: Account): boolean {
    const failures = this.#lists.get(key);
    if (!failures) return false;
    const next = failureOf(asker, branch);
    return failures.some((earlier) => covers(earlier, next));
  }

  add(key: Account | undefined, asker: Asker, branch: Account): void {
    const failure = failureOf(asker, branch);
    const others = this.#lists.get(key)?.filter((earlier) => !covers(failure, earlier)) ?? [];
    this.#lists.set(key, [...others, failure]);
  }
}

function failureOf(asker: Asker, branch: Account): Failure {
  const { ask, account, owed, balances, shareIsDue, minimumIsDue } = asker;
  const priority = branch === account ? ask.app.priority : 0;
  const tests = `${asker.within(branch)} ${asker.destitute(branch)}`;
  const rights = `${priority} ${ask.am} ${owed} ${balances} ${shareIsDue} ${minimumIsDue} ${tests}`;
  return { rights, size: ask.size, standing: standing(branch) };
}

function covers(earlier: Failure, next: Failure): boolean {
  return earlier.rights === next.rights && earlier.standing <= next.standing && fits(earlier.size, next.size);
}
