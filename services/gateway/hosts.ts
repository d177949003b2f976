/**
 * Hadoop's clients connect to a node by its host's name, and nothing resolves `n7`. So each node goes by a
 * loopback address of its own: the seventh is 127.1.0.7.
 */
import type { Address } from "../../shared/protocol/ids.ts";

export const RM_HOST = "127.0.0.1";

export function hostOfNumber(number: number): string {
  return `127.${1 + (number >> 16)}.${(number >> 8) & 255}.${number & 255}`;
}

export function hostOf(nm: Address): string {
  return hostOfNumber(Number(nm.slice("nm".length)));
}
