/** Puts the item after any that equal it, and no earlier than `from`. */
export function insertSorted<T>(list: T[], item: T, compare: (a: T, b: T) => number, from = 0): void {
  let low = from;
  let high = list.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (compare(list[middle] as T, item) <= 0) low = middle + 1;
    else high = middle;
  }
  list.splice(low, 0, item);
}

export function remove<T>(list: T[], item: T): void {
  // A round takes back thousands of holds, newest first.
  if (list.at(-1) === item) list.pop();
  else {
    const index = list.indexOf(item);
    if (index === 0) list.shift();
    else if (index > 0) list.splice(index, 1);
  }
}
