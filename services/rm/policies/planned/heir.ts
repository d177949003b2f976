/** Claims fill oldest first, whichever victim goes first, and a notice can outlive the claim that it was given for. */
import type { App, Cluster, Container } from "../../policy.ts";
import { isClaim, isFirm, take } from "./room.ts";
import { sideOf } from "./standing.ts";

/** Whether a claim needs part of what is freed, where `left` is what would be clearing once that claim is filled. */
const needsPart = (left: number, claimed: number, freed: number) => left < 0 && left + claimed + freed > 0;

/** The app whose claim the victim's room would fill, unless the notice names such an app already. */
export function heirOf({ node, size, account, notice }: Container, cluster: Cluster): App | undefined {
  const left = node.clearing;
  let heir: App | undefined;
  for (const claim of node.holds.filter(isClaim)) {
    const { ask } = claim;
    take(left, ask.size);
    const gains =
      needsPart(left.memory, ask.size.memory, size.memory) ||
      needsPart(left.vcores, ask.size.vcores, size.vcores);
    if (!gains || !ask.account) continue;
    if (ask.app === notice?.forApp) return undefined;
    if (isFirm(claim) && sideOf(ask.account, cluster) !== sideOf(account, cluster)) heir ??= ask.app;
  }
  return heir;
}
