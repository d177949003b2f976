/** A message's lists are mostly empty or of one item, and a run has millions of them. */

/** No message changes once it is sent, so all can share this. */
export const NONE: never[] = [];

/** The list with one more item. Pushing onto an empty array would set aside room for seventeen. */
export function appended<Item>(list: Item[] | undefined, item: Item): Item[] {
  if (!list?.length) return [item];
  list.push(item);
  return list;
}
