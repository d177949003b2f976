import type { Resource } from "../../../shared/protocol/resource.ts";
import type { Queue, User } from "./account.ts";

/** A leaf's limit on each user, and whom heartbeats have found it to hold back. One user can have thousands of apps. */
export class KeptLimit {
  readonly amount: Resource;
  readonly sharesVersion: number;
  readonly #leaf: Queue;
  #heldBack: Set<User> | undefined;

  constructor(leaf: Queue, amount: Resource) {
    this.amount = amount;
    this.sharesVersion = leaf.partition.sharesVersion;
    this.#leaf = leaf;
  }

  holdBack(user: User): void {
    this.#heldBack ??= new Set();
    this.#heldBack.add(user);
  }

  holdsBack(user: User): boolean {
    return this.#heldBack?.has(user) ?? false;
  }

  /** All of the leaf's users who ask for more. */
  get holdsBackAll(): boolean {
    return this.#heldBack?.size === this.#leaf.activeUsers.count;
  }
}
