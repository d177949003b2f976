/** Claims fill oldest first, whichever victim goes first, and a notice can outlive the claim that it was given for. */
import type { Resource } from "../../../../shared/protocol/resource.ts";
import type { App, Cluster, Container, Hold } from "../../policy.ts";
import { isClaim, isFirm } from "./room.ts";
import { sideOf } from "./standing.ts";

/** The app whose claim the victim's room would fill, unless the notice names such an app already. */
export function claimantOf(victim: Container, cluster: Cluster): App | undefined {
  const side = sideOf(victim.account, cluster);
  const isRival = ({ ask: { account } }: Hold) => account && sideOf(account, cluster) !== side;
  for (const resource of ["memory", "vcores"] as const) {
    const gaining = claimsThatGain(victim, resource);
    if (gaining.some(({ ask }) => ask.app === victim.notice?.forApp)) return undefined;
    const claim = gaining.find((one) => isFirm(one) && isRival(one));
    if (claim) return claim.ask.app;
  }
  return undefined;
}

/** The oldest have what is clearing already, and the victim's room goes to the next. */
function claimsThatGain({ node, size }: Container, resource: keyof Resource): Hold[] {
  let left = node.clearing[resource];
  return node.holds.filter(isClaim).filter(({ ask }) => {
    const reached = left + size[resource] > 0;
    left -= ask.size[resource];
    return reached && left < 0;
  });
}
