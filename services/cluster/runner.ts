import type { EndEvent, Event, StartEvent } from "../../shared/protocol/events.ts";
import type { Message } from "../../shared/protocol/messages.ts";
import type { Actor } from "../../shared/runtime/actor.ts";
import type { SteppingContext } from "../../shared/runtime/edge/edge.ts";
import type { Match } from "../../shared/runtime/edge/triggers.ts";
import type { FaultAction, Scenario } from "../../shared/scenario/model.ts";
import { Ending } from "./ending/ending.ts";
import { FaultDirector } from "./faults/director.ts";
import type { Stage } from "./stage.ts";
import { TimedCaller } from "./timed-caller.ts";

export interface RunnerOptions {
  scenario: Scenario;
  stage: Stage;
  /** Without an `until`, `up` never ends by itself. */
  mode: StartEvent["mode"];
  /** The run should end. The runtime stops the others, and then calls `end`. */
  onEnd(reason: EndEvent["reason"]): void;
  /** Where actors can fall behind: resolves once those that had have been heard. */
  outlastLag?(): Promise<void>;
}

/** The actor that opens and closes the log, directs the faults, and says when the run is over. */
export class Runner implements Actor {
  readonly #context: SteppingContext;
  readonly #options: RunnerOptions;
  readonly #caller: TimedCaller;
  readonly #director: FaultDirector;
  readonly #faultsPossible: boolean;
  readonly #ending: Ending | undefined;

  constructor(context: SteppingContext, options: RunnerOptions) {
    const { scenario, stage, mode } = options;
    this.#context = context;
    this.#options = options;
    this.#caller = new TimedCaller(context, scenario.cluster.heartbeatMs);
    this.#director = new FaultDirector(context, scenario, stage, this.#caller);
    this.#faultsPossible = mode === "up" || scenario.faults.length > 0;
    if (mode !== "up" && scenario.untilMs === undefined) this.#ending = new Ending(scenario, context);
  }

  start(): void {
    const { scenario, mode, onEnd } = this.#options;
    const context = this.#context;
    context.emit({ type: "start", format: 1, mode, speed: context.speed });
    this.#director.start();
    if (scenario.untilMs !== undefined) context.after(scenario.untilMs - context.now(), () => onEnd("until"));
    if (this.#ending) this.#watch(this.#ending);
  }

  receive(message: Message): void {
    this.#caller.receive(message);
  }

  // The runtime calls the rest, from outside any step.

  /** Takes every event of the run, in the order of the log. */
  observe(event: Event): void {
    if (this.#faultsPossible) this.#director.observe(event);
    this.#ending?.observe(event);
  }

  matched(matches: readonly Match[]): void {
    this.#context.run(() => {
      for (const match of matches) this.#director.matched(match);
    });
  }

  inject(action: FaultAction): void {
    this.#context.run(() => this.#director.perform(action, undefined));
  }

  /** Emits the log's last event. */
  end(reason: EndEvent["reason"], maxLagMs: number): void {
    this.#context.run(() =>
      this.#context.emit({ type: "end", reason, maxLagMs, unfired: this.#director.unfired }),
    );
  }

  #watch(ending: Ending): void {
    this.#context.after(this.#options.scenario.cluster.heartbeatMs, () => {
      const { onEnd, outlastLag } = this.#options;
      const nowMs = this.#context.now();
      const judge = () => ending.reason(nowMs, this.#director.busyUntilMs);
      const act = (reason: ReturnType<typeof judge>) => (reason ? onEnd(reason) : this.#watch(ending));
      const reason = judge();
      // The other reasons rest on silence, so the same moment is judged again once late news is in.
      if (!reason || reason === "finished" || !outlastLag) act(reason);
      else outlastLag().then(() => this.#context.run(() => act(judge())));
    });
  }
}
