/** A client that has never had an app accepted is a mistake in the command, and says nothing about any AM. */
import { InputError } from "../../../shared/scenario/input-error.ts";
import { describeOutput } from "../describe.ts";
import type { Player } from "../play-case.ts";

export class ClientCheck {
  #accepted = false;
  #refusal: string | undefined;
  #exitCode: number | undefined;

  watching(player: Player): Player {
    return (scenario, hooks) =>
      player(scenario, {
        ...hooks,
        onEvent: (event) => {
          if (event.type === "app" && event.state === "ACCEPTED") this.#accepted = true;
          if (event.type === "app" && event.state === "FAILED") this.#refusal ??= event.diagnostics;
          hooks.onEvent(event);
        },
        onExit: (attempt, code) => {
          // Once the case is over, it is we who end the client.
          if (!hooks.signal.aborted) this.#exitCode = code;
          hooks.onExit(attempt, code);
        },
      });
  }

  requireSubmission(output: string, expiryMs: number): void {
    if (this.#accepted) return;
    if (this.#refusal) throw new InputError(`the RM refused the client's app: ${this.#refusal}`);
    const problem =
      this.#exitCode === undefined
        ? `the client submitted no app within ${expiryMs / 1000} s (--expiry)`
        : `the client exited with code ${this.#exitCode} and submitted no app`;
    const advice = "It must submit to the cluster that HADOOP_CONF_DIR names; for Spark, give --master yarn.";
    const said = describeOutput(output);
    const lines = [`${problem}. ${advice}`, ...(said.length > 0 ? ["Its last output:", ...said] : [])];
    throw new InputError(lines.join("\n"));
  }
}
