import type { AppAccount, Node } from "../../../policy.ts";

/** For an app whose asks all insist on places, those places. It can then pass up a node without a look at each ask. */
export class Whereabouts {
  private readonly known = new Map<AppAccount, Places>();

  accountChanged(account: AppAccount): void {
    if (this.known.size > 0) this.known.delete(account);
  }

  /** False only if none of the app's asks may use the node. */
  include(account: AppAccount, { id, rack }: Node): boolean {
    if (account.asks[0]?.relaxed) return true;
    let places = this.known.get(account);
    if (!places) {
      places = placesOf(account);
      this.known.set(account, places);
    }
    return places.anywhere || places.named.has(id) || places.whole.has(rack);
  }
}

interface Places {
  readonly anywhere: boolean;
  readonly named: Set<string>;
  /** An ask for a host names its rack too, but does not accept the whole of it. */
  readonly whole: Set<string>;
}

function placesOf({ asks }: AppAccount): Places {
  const [named, whole] = [new Set<string>(), new Set<string>()];
  for (const { places } of asks) {
    for (const [name, { relaxed }] of places) {
      named.add(name);
      if (relaxed) whole.add(name);
    }
  }
  return { anywhere: asks.some(({ relaxed }) => relaxed), named, whole };
}
