/** Both search from the end, where new and short-lived items are. */

export function insertSorted<T>(list: T[], item: T, compare: (a: T, b: T) => number): void {
  list.splice(list.findLastIndex((other) => compare(other, item) <= 0) + 1, 0, item);
}

export function remove<T>(list: T[], item: T): void {
  const index = list.lastIndexOf(item);
  if (index >= 0) list.splice(index, 1);
}
