import { join } from "node:path";
import { CONTROLS_BUT_NEWLINE, escaped } from "../../../shared/format/controls.ts";
import type { Log } from "../../../shared/runtime/actor.ts";

export interface ProcessLog extends Log {
  child(fields: object): Log;
  close(): void;
}

const nothing = () => {};

export const SILENT: ProcessLog = {
  debug: nothing,
  info: nothing,
  warn: nothing,
  error: nothing,
  child: () => SILENT,
  close: nothing,
};

/** One process's log: `<name>.log` in the folder, or standard output if the folder is `-`. */
export async function openLog(folder: string | undefined, name: string, level: string): Promise<ProcessLog> {
  if (folder === undefined || level === "silent") return SILENT;
  const { default: pino } = await import("pino");
  const dest = folder === "-" ? 1 : join(folder, `${name}.log`);
  // Written at once, so that the last lines before a SIGKILL are there.
  const destination = pino.destination({ dest, sync: true, mkdir: true });
  // Logs are read on terminals, and JSON escapes only some controls.
  const streamWrite = (line: string) => line.replace(CONTROLS_BUT_NEWLINE, escaped);
  const log = pino({ name, level, hooks: { streamWrite } }, destination);
  return Object.assign(log, {
    close() {
      log.level = "silent";
      if (dest !== 1) destination.end();
    },
  });
}
