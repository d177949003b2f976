/** Orders on their way to a process that has joined. */
import { isMapping } from "../../../../shared/scenario/draft.ts";
import type { Order } from "../control.ts";

export interface PackedOrder {
  readonly to: string;
  readonly order: unknown;
}

/** An RM's settings have users and labels as keys, and msgpackr renames `__proto__`. So keys travel as values. */
export function packOrder(to: string, order: Order): PackedOrder {
  return { to, order: withPairs(order) };
}

export const unpackOrder = ({ order }: PackedOrder) => withKeys(order) as Order;

function withPairs(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withPairs);
  if (!isMapping(value)) return value;
  const given = Object.entries(value).filter(([, inner]) => inner !== undefined);
  return { pairs: given.map(([key, inner]) => [key, withPairs(inner)]) };
}

function withKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withKeys);
  if (!isMapping(value)) return value;
  const pairs = value.pairs as [string, unknown][];
  return Object.fromEntries(pairs.map(([key, inner]) => [key, withKeys(inner)]));
}
