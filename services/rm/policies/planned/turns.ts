/** Walks that hand out asks one turn at a time. One is begun at each heartbeat, so these are not generators. */
import TinyQueue from "tinyqueue";
import type { Account } from "../../ledger/account.ts";
import type { AppAccount, Ask, Node } from "../../policy.ts";
import { byRank, type Lineup, type Rank, type Ranked } from "../lineup.ts";

/** An ask comes again, in its new turn, for as long as each of its turns ends in a grant or a claim. */
export interface Turns {
  next(): Ask | undefined;
  /** At each level above the last ask, the first sibling yet to begin that fails the test ends all that follow. */
  narrow?(test: (sibling: Account) => boolean): void;
}

export const wants = ({ pending, held }: Account): boolean => pending.count > held.count;

const unclaimed = (ask: Ask) => ask.count - ask.held;

export class AppTurns implements Turns {
  readonly #asks: readonly Ask[];
  #index = 0;
  #unclaimedBefore = Infinity;

  constructor(account: AppAccount, node: Node | undefined) {
    const asks = node ? account.asksFor(node) : account.asks;
    // An app that is about to lose its AM asks for nothing.
    this.#asks = account.app.attempt?.amContainer?.notice ? [] : asks.slice();
  }

  next(): Ask | undefined {
    for (; this.#index < this.#asks.length; this.#index++) {
      const ask = this.#asks[this.#index] as Ask;
      const left = unclaimed(ask);
      const again = left > 0 && left < this.#unclaimedBefore;
      this.#unclaimedBefore = again ? left : Infinity;
      if (again) return ask;
    }
    return undefined;
  }
}

/** Each item has all its turns before the next has any. One may leave the list during its own. */
export class InSequence<Item> implements Turns {
  readonly #items: readonly Item[];
  readonly #open: (item: Item) => Turns | undefined;
  #index = 0;
  #current: Item | undefined;
  #turns: Turns | undefined;

  constructor(items: readonly Item[], open: (item: Item) => Turns | undefined) {
    this.#items = items;
    this.#open = open;
  }

  next(): Ask | undefined {
    for (;;) {
      const ask = this.#turns?.next();
      if (ask) return ask;
      if (this.#items[this.#index] === this.#current) this.#index++;
      this.#current = this.#items[this.#index];
      if (!this.#current) return undefined;
      this.#turns = this.#open(this.#current);
    }
  }

  narrow(test: (sibling: Account) => boolean): void {
    this.#turns?.narrow?.(test);
  }
}

interface Begun<Item> extends Ranked<Item> {
  rank: Rank;
  readonly turns: Turns;
}

/** Gives each turn to whichever sibling ranks first, as re-ranked after its own turns. Most walks end before a second begins. */
export class Interleaved<Item extends Account> implements Turns {
  readonly #lineup: Lineup<Item>;
  readonly #open: (item: Item) => Turns;
  readonly #skip: ((item: Item) => boolean) | undefined;
  /** How many of the lineup have begun. */
  #index = 0;
  #mayBegin: ((sibling: Account) => boolean) | undefined;
  /** The one that had the last turn, and those that had one before. */
  #last: Begun<Item> | undefined;
  #others: TinyQueue<Begun<Item>> | undefined;

  /** `skip` is asked before each turn of an item, and ends its turns. */
  constructor(lineup: Lineup<Item>, open: (item: Item) => Turns, skip?: (item: Item) => boolean) {
    this.#lineup = lineup;
    this.#open = open;
    this.#skip = skip;
  }

  next(): Ask | undefined {
    for (this.#last = this.#first(); this.#last; this.#last = this.#first()) {
      const ask = this.#last.turns.next();
      if (ask) return ask;
      this.#last = undefined;
    }
    return undefined;
  }

  narrow(test: (sibling: Account) => boolean): void {
    this.#mayBegin = test;
    this.#last?.turns.narrow?.(test);
  }

  #first(): Begun<Item> | undefined {
    const last = this.#last;
    const alone = this.#index === this.#lineup.entries.length && !this.#others?.length;
    if (last && alone) return this.#skip?.(last.item) ? undefined : last;
    if (last) this.#requeue(last);
    for (;;) {
      const fresh = this.#lineup.entries[this.#index];
      const begun = this.#others?.peek();
      if (begun && (!fresh || byRank(begun, fresh) < 0)) {
        this.#others?.pop();
        if (!this.#skip?.(begun.item)) return begun;
      } else if (fresh) {
        this.#index++;
        const { item, rank } = fresh;
        if (this.#mayBegin?.(item) === false) this.#index = this.#lineup.entries.length;
        else if (!this.#skip?.(item)) return { item, rank, turns: this.#open(item) };
      } else return undefined;
    }
  }

  #requeue(begun: Begun<Item>): void {
    const rank = this.#lineup.rankOf(begun.item);
    if (!rank) return;
    begun.rank = rank;
    this.#others ??= new TinyQueue<Begun<Item>>([], byRank);
    this.#others.push(begun);
  }
}
