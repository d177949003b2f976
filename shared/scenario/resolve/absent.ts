/** What follows when a fault or `expect` names an app or a node that the scenario lacks. */
import type { Draft, Path } from "../draft.ts";

export type OnAbsent = (at: Path, what: string, advice: string) => void;

export function refuseAbsent(draft: Draft): OnAbsent {
  return (at, what, advice) => {
    throw draft.error(at, `there is no ${what}; ${advice}`);
  };
}

/** A cluster that stays up takes more apps and nodes as it goes. */
export function awaitAbsent(notes: string[]): OnAbsent {
  return (_, what, advice) => notes.push(`There is no ${what} yet. If none is to come, ${advice}`);
}
