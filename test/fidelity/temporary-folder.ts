import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

let root: string | undefined;

/** A new folder, which goes when the process ends. */
export function temporaryFolder(): string {
  if (!root) {
    const made = mkdtempSync(join(tmpdir(), "usurp-fidelity-"));
    process.once("exit", () => rmSync(made, { recursive: true, force: true }));
    root = made;
  }
  return mkdtempSync(join(root, "run-"));
}
