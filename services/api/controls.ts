import type { Event } from "../../shared/protocol/events.ts";
import type { Progress } from "../checker/summary.ts";

/** What a caller can ask of a run, simulated or live. */
export interface RunControls {
  /** The run folder to write, new or empty. */
  out?: string | undefined;
  /** Gets every event, in the order of the log. */
  onEvent?: ((event: Event) => void) | undefined;
  onProgress?: ((progress: Progress) => void) | undefined;
  /** Ends the run early and in good order: it still resolves with its summary. */
  signal?: AbortSignal | undefined;
}
