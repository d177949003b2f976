import { type Event, hasFields } from "../../protocol/events.ts";

type Fields = Readonly<Record<string, string | number | boolean>>;

/** Plain data, so that it can be sent to other processes. The fault director counts the matches. */
export interface ArmedTrigger {
  /** The fault's index in the scenario. */
  readonly fault: number;
  readonly match: Fields;
}

export interface Match {
  readonly fault: number;
  readonly event: Event;
}

/** The `when` triggers that have yet to fire. */
export class Triggers {
  armed: readonly ArmedTrigger[] = [];

  collect(event: Event, matches: Match[]): void {
    for (const { fault, match } of this.armed) {
      if (hasFields(event, match)) matches.push({ fault, event });
    }
  }
}
