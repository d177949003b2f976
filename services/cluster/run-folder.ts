import { closeSync, mkdirSync, openSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Event } from "../../shared/protocol/events.ts";
import { InputError } from "../../shared/scenario/input-error.ts";
import { saveScenario } from "../../shared/scenario/load.ts";
import type { Scenario } from "../../shared/scenario/model.ts";
import { SNAPSHOT_FILE } from "../checker/saved-run.ts";
import type { Summary } from "../checker/summary.ts";

const FLUSH_CHARACTERS = 1 << 16;

/** Where a run is kept. From the moment that it exists it can be checked, whatever then becomes of the run. */
export class RunFolder {
  readonly path: string;
  /** Written since the last rotation. */
  loggedCharacters = 0;
  readonly #remove: () => void;
  #log: number | undefined;
  #unwritten = "";

  private constructor(path: string, remove: () => void) {
    this.path = path;
    this.#remove = remove;
  }

  static async create(path: string, scenario: Scenario): Promise<RunFolder> {
    const folder = new RunFolder(path, claimFolder(path));
    try {
      await saveScenario(scenario, path);
      folder.#log = openSync(join(path, "events.jsonl"), "wx");
    } catch (error) {
      folder.discard();
      throw error;
    }
    return folder;
  }

  append(event: Event): void {
    this.#unwritten += `${JSON.stringify(event)}\n`;
    if (this.#unwritten.length >= FLUSH_CHARACTERS) this.flush();
  }

  flush(): void {
    if (this.#log !== undefined && this.#unwritten) writeFileSync(this.#log, this.#unwritten);
    this.loggedCharacters += this.#unwritten.length;
    this.#unwritten = "";
  }

  /** Starts the log afresh behind a snapshot of the checker. The part before is kept until the next time. */
  rotate(snapshot: Uint8Array): void {
    const log = join(this.path, "events.jsonl");
    const snapshotFile = join(this.path, SNAPSHOT_FILE);
    this.close();
    // In this order, no crash leaves a snapshot beside events that it already holds.
    writeFileSync(`${snapshotFile}.part`, snapshot);
    renameSync(log, join(this.path, "events.1.jsonl"));
    renameSync(`${snapshotFile}.part`, snapshotFile);
    this.#log = openSync(log, "wx");
    this.loggedCharacters = 0;
  }

  finish(summary: Summary, jobRuntimeCsv: string): void {
    this.close();
    this.#writeWhole("jobruntime.csv", jobRuntimeCsv);
    this.#writeWhole("summary.json", `${JSON.stringify(summary, undefined, 2)}\n`);
  }

  /** Keeps the log so far. */
  close(): void {
    this.flush();
    if (this.#log !== undefined) closeSync(this.#log);
    this.#log = undefined;
  }

  /** For a run that never began: leaves things as they were before. */
  discard(): void {
    this.close();
    this.#remove();
  }

  #writeWhole(name: string, text: string): void {
    const path = join(this.path, name);
    writeFileSync(`${path}.part`, text);
    renameSync(`${path}.part`, path);
  }
}

/** Makes sure of an empty folder, and returns what undoes all that is then written there. */
export function claimFolder(path: string): () => void {
  let created: string | undefined;
  try {
    created = mkdirSync(path, { recursive: true });
  } catch (error) {
    throw new InputError(
      `cannot make the folder ${path} (${(error as NodeJS.ErrnoException).code}). Give --out another`,
    );
  }
  if (readdirSync(path).length > 0)
    throw new InputError(`${path} is not empty. Give --out a new or empty folder`);
  return () => {
    const written = created ? [created] : readdirSync(path).map((name) => join(path, name));
    for (const entry of written) rmSync(entry, { recursive: true, force: true });
  };
}
