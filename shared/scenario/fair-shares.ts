export interface Member {
  readonly weight: number;
  readonly min: number;
  readonly max: number;
  /** How many it stands for; one if left out. */
  readonly count?: number;
}

const BISECTIONS = 25;

const countOf = ({ count = 1 }: Member) => count;
const isFlexible = ({ weight, max }: Member) => weight > 0 && max > 0;
const fixedShare = ({ min, max }: Member) => (max > 0 ? min : 0);
const shareAt = (ratio: number, { weight, min, max }: Member) =>
  Math.trunc(Math.min(Math.max(weight * ratio, min), max));

/**
 * Divides one resource as the fair scheduler does: everyone gets weight × R within their own bounds, for
 * about the smallest R that uses the total. Minimums are never scaled down, so the shares can exceed it.
 */
export function fairShares(total: number, members: readonly Member[]): number[] {
  const flexible = members.filter(isFlexible);
  let [left, most] = [total, 0];
  for (const member of members) {
    if (isFlexible(member)) most += Math.trunc(member.max) * countOf(member);
    else left -= fixedShare(member) * countOf(member);
  }
  const target = Math.min(Math.max(0, left), most);

  let high = 1;
  while (usedAt(high, flexible) < target) high *= 2;
  let low = 0;
  for (let step = 0; step < BISECTIONS; step++) {
    const middle = (low + high) / 2;
    const used = usedAt(middle, flexible);
    if (used < target) low = middle;
    else high = middle;
    if (used === target) break;
  }
  return members.map((member) => (isFlexible(member) ? shareAt(high, member) : fixedShare(member)));
}

function usedAt(ratio: number, members: readonly Member[]): number {
  let used = 0;
  for (const member of members) used += shareAt(ratio, member) * countOf(member);
  return used;
}
