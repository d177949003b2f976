import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseYaml } from "./yaml-file.ts";

export interface ShippedScenario {
  name: string;
  description: string;
  path: string;
}

/** The package's root is two folders above this source, and one or two above the bundle. */
function shippedFolder(): string {
  let folder = dirname(fileURLToPath(import.meta.url));
  while (!existsSync(join(folder, "package.json")) && folder !== dirname(folder)) folder = dirname(folder);
  return join(folder, "deploy", "scenarios");
}

/** The path of each scenario that comes with the package, by name. */
export function shippedPaths(): Map<string, string> {
  const folder = shippedFolder();
  const files = existsSync(folder) ? readdirSync(folder).filter((file) => file.endsWith(".yaml")) : [];
  return new Map(files.sort().map((file) => [basename(file, ".yaml"), join(folder, file)]));
}

export function shippedScenarios(): ShippedScenario[] {
  return [...shippedPaths()].map(([name, path]) => {
    const { description = "" } = parseYaml(readFileSync(path, "utf8"), path).value;
    return { name, description: String(description).trim(), path };
  });
}
