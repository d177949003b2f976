import type { AnyStateMachine } from "xstate";
import type { InvalidTransitionEvent } from "./events.ts";

/** What a machine says of one event in one state: the next state, that it is ignored, or nothing at all. */
export type Outcome<State> = State | "ignored" | "invalid";

interface Subject<State> {
  readonly id: string;
  state: State;
}

/**
 * An XState machine, enforced through a table that is derived from it. Stepping the machine itself costs
 * two hundred times as much, and an actor for each container 75 times the memory. Machines have no guards,
 * and declare an ignored event as a transition with no target.
 */
export class Lifecycle<State extends string, Event extends string> {
  readonly machine: AnyStateMachine;
  readonly states: readonly State[];
  readonly events: readonly Event[];
  readonly #table = new Map<State, Map<Event, { outcome: Outcome<State>; reached: number }>>();

  constructor(machine: AnyStateMachine) {
    this.machine = machine;
    this.states = Object.keys(machine.states) as State[];
    this.events = machine.events as Event[];
    for (const state of this.states) {
      const transitions = machine.states[state]?.transitions;
      const row = this.events.map((event) => {
        const transition = transitions?.get(event)?.[0];
        const outcome = transition ? ((transition.target?.[0]?.key as State) ?? "ignored") : "invalid";
        return [event, { outcome, reached: 0 }] as const;
      });
      this.#table.set(state, new Map(row));
    }
  }

  outcome(state: State, event: Event): Outcome<State> {
    return this.#table.get(state)?.get(event)?.outcome ?? "invalid";
  }

  /** How often this process has fired the event in that state. */
  reached(state: State, event: Event): number {
    return this.#table.get(state)?.get(event)?.reached ?? 0;
  }

  /** Moves the subject on and returns true, or leaves it alone. An invalid event is reported, not thrown. */
  fire(subject: Subject<State>, event: Event, log: { emit(event: InvalidTransitionEvent): void }): boolean {
    const cell = this.#table.get(subject.state)?.get(event);
    if (cell) cell.reached++;
    if (!cell || cell.outcome === "invalid") {
      const { id, state } = subject;
      log.emit({ type: "invalid-transition", machine: this.machine.id, id, state, event });
      return false;
    }
    if (cell.outcome === "ignored") return false;
    subject.state = cell.outcome;
    return true;
  }
}

/** The value of an event that a state ignores. */
export const IGNORE = {};
