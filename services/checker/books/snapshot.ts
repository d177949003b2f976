/** The books as bytes, so that a log can be rotated. The scenario is saved elsewhere. */
import { deserialize, serialize } from "node:v8";
import { InputError } from "../../../shared/scenario/input-error.ts";
import type { Books } from "./books.ts";

export function saveBooks({ scenario, ...state }: Books): Uint8Array {
  return serialize(state);
}

/** Lays a snapshot over books that have just been opened. */
export function restoreBooks(fresh: Books, snapshot: Uint8Array): Books {
  const { scenario, ...blank } = fresh;
  const state = decode(snapshot);
  if (Object.keys(state ?? {}).join() !== Object.keys(blank).join()) {
    throw new InputError("the checker's snapshot is damaged, or another version of usurp wrote it");
  }
  return Object.assign(fresh, state);
}

function decode(snapshot: Uint8Array): object | undefined {
  try {
    return deserialize(snapshot);
  } catch {
    return undefined;
  }
}
