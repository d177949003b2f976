export interface Member {
  readonly weight: number;
  readonly min: number;
  readonly max: number;
}

const BISECTIONS = 25;

/**
 * Divides one resource as the fair scheduler does: everyone gets weight × R within their own bounds, for
 * about the smallest R that uses the total. Minimums are never scaled down, so the shares can exceed it.
 */
export function fairShares(total: number, members: readonly Member[]): number[] {
  const fixed = ({ weight, min, max }: Member) => (max <= 0 ? 0 : weight <= 0 ? min : undefined);
  const at = (ratio: number, { weight, min, max }: Member) =>
    Math.trunc(Math.min(Math.max(weight * ratio, min), max));
  const sum = (of: readonly Member[], amount: (member: Member) => number) =>
    of.reduce((sofar, member) => sofar + amount(member), 0);

  const flexible = members.filter((member) => fixed(member) === undefined);
  const left = Math.max(0, total - sum(members, (member) => fixed(member) ?? 0));
  const target = Math.min(
    left,
    sum(flexible, ({ max }) => Math.trunc(max)),
  );
  const usedAt = (ratio: number) => sum(flexible, (member) => at(ratio, member));

  let high = 1;
  while (usedAt(high) < target) high *= 2;
  let low = 0;
  for (let step = 0; step < BISECTIONS; step++) {
    const middle = (low + high) / 2;
    const used = usedAt(middle);
    if (used < target) low = middle;
    else high = middle;
    if (used === target) break;
  }
  return members.map((member) => fixed(member) ?? at(high, member));
}
