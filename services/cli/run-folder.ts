import { existsSync } from "node:fs";
import { join } from "node:path";

/** The first of `runs/NAME-1`, `runs/NAME-2`, ... that does not exist yet. */
export function runFolderFor(scenarioName: string): string {
  const stem = scenarioName.replace(/[^\w-]+/g, "-").slice(0, 40);
  for (let number = 1; ; number++) {
    const folder = join("runs", `${stem}-${number}`);
    if (!existsSync(folder)) return folder;
  }
}
