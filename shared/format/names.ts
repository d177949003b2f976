/** Puts n2 before n10. */
export function byNumberedName(one: string, other: string): number {
  return one.length - other.length || Number(one > other) - Number(one < other);
}
