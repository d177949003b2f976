import { createRequire } from "node:module";
import { dirname, join } from "node:path";

/** A path inside the installed package, the same from source and from the bundle. */
export function packagePath(...parts: string[]): string {
  return join(dirname(createRequire(import.meta.url).resolve("usurp/package.json")), ...parts);
}
