/** Runs the built bin, as a user would. */
import "./bundle.ts";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { onTestFinished } from "vitest";
import { packagePath } from "../../shared/package-path.ts";

export const BIN = packagePath("dist/usurp.js");

/**
 * Await it for `exitCode`, `stdout` and `stderr`; a failing exit does not throw. Until then it is the running
 * process, which ends with the test at the latest.
 */
export function usurp(args: string[], options = {}) {
  const child = execa(process.execPath, [BIN, ...args], {
    reject: false,
    env: { NO_COLOR: "1" },
    ...options,
  });
  onTestFinished(async () => {
    child.kill();
    await child;
  });
  return child;
}

/** A new folder with these files in it, which goes when the test ends. */
export function scratch(files: Record<string, string> = {}) {
  const folder = mkdtempSync(join(tmpdir(), "usurp-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}
