/** An account's place in the list of candidates, and a container's. */
import type { Resource } from "../../../../shared/protocol/resource.ts";
import type { Account } from "../../ledger/account.ts";
import type { AppAccount, Container } from "../../policy.ts";
import { compareRanks, type Rank } from "../lineup.ts";
import type { Asker } from "./asker.ts";
import type { Tasks } from "./tasks.ts";

/** What lies below a donor is sorted only once a search gets there. */
export class Donor {
  readonly account: Account;
  readonly parent: Donor;
  readonly depth: number;
  rank: Rank;
  /** The account's index among its siblings. */
  readonly seniority: number;
  /** In the order of the list. */
  children: Donor[] | undefined;
  tasks: Tasks | undefined;
  /** The last asker to look at the app, and its answers. They must not be asked for during a trial take. */
  #seenBy: Asker | undefined;
  #approachable: boolean | undefined;
  #freeMb: number | undefined;

  constructor(account: Account, rank: Rank, seniority: number, parent?: Donor) {
    this.account = account;
    this.parent = parent ?? this;
    this.depth = account.depth;
    this.rank = rank;
    this.seniority = seniority;
  }

  approachableBy(asker: Asker): boolean {
    this.#meet(asker);
    this.#approachable ??= asker.mayApproach(this.account as AppAccount);
    return this.#approachable;
  }

  freeMbFor(asker: Asker): number {
    this.#meet(asker);
    this.#freeMb ??= asker.freeToTakeMb(this.account as AppAccount);
    return this.#freeMb;
  }

  #meet(asker: Asker): void {
    if (this.#seenBy === asker) return;
    this.#seenBy = asker;
    this.#approachable = undefined;
    this.#freeMb = undefined;
  }
}

/** A copy of what searches compare a container by. A node's copies lie together in memory; its containers do not. */
export interface Candidate {
  readonly donor: Donor;
  readonly am: boolean;
  readonly workAtStake: number;
  readonly serial: number;
  readonly size: Resource;
  readonly container: Container;
}

/** Negative if the first is earlier in the list. */
export function inListOrder(a: Candidate, b: Candidate): number {
  if (a.am !== b.am) return a.am ? 1 : -1;
  return compareApps(a.donor, b.donor) || a.workAtStake - b.workAtStake || b.serial - a.serial;
}

function compareApps(a: Donor, b: Donor): number {
  let first = a;
  let second = b;
  while (first.parent !== second.parent) {
    if (first.depth >= second.depth) first = first.parent;
    else second = second.parent;
  }
  return first === second ? 0 : compareRanks(second.rank, first.rank);
}
