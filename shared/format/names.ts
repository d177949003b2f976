/** Puts n2 before n10, and app 9999 before app 10000, whose id has outgrown its padding. */
export function byNumberedName(one: string, other: string): number {
  return one.length - other.length || Number(one > other) - Number(one < other);
}
