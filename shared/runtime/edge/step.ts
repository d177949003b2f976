import type { Message } from "../../protocol/messages.ts";
import { Line } from "../line.ts";
import type { Match } from "./triggers.ts";

export type Task = () => void;

let spare: Step | undefined;

/** What an open step has yet to do. Actors take turns with one, so it stays in the processor's cache. */
export class Step {
  matches: Match[] = [];
  readonly deferred = new Line<Task>();
  readonly outbox = new Line<Message | Task>();

  static open(): Step {
    const step = spare ?? new Step();
    spare = undefined;
    return step;
  }

  /** All of it must be done. */
  close(): void {
    spare = this;
  }
}
