/** Whether the scenario's AM commands can be started, found out before anything is. */
import { accessSync, constants, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { InputError, quote } from "../../../shared/scenario/input-error.ts";
import type { AppSpec } from "../../../shared/scenario/model.ts";

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

export const cannotStart = (app: string, program: string, why: string) =>
  new InputError(`the am.command of app ${quote(app)} cannot be started: ${quote(program)} ${why}`);

export function checkPrograms(apps: AppSpec[]): void {
  const folders = (process.env.PATH ?? "/usr/bin:/bin").split(delimiter);
  for (const { name, am } of apps) {
    const program = am.command?.[0];
    if (program === undefined) continue;
    if (program.includes("/")) {
      if (!isExecutable(program)) throw cannotStart(name, program, "is not an executable file");
    } else if (!folders.some((folder) => isExecutable(join(folder, program)))) {
      throw cannotStart(name, program, "is not on the PATH");
    }
  }
}
