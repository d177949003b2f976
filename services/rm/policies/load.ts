import { pathToFileURL } from "node:url";
import { InputError } from "../../../shared/scenario/input-error.ts";
import type { PolicyFactory } from "../policy.ts";

/** `planned`, `hadoop`, or the absolute path of a module whose default export is a policy factory. */
export async function loadPolicy(name: string): Promise<PolicyFactory> {
  if (name === "planned") return (await import("./planned/index.ts")).plannedPolicy;
  if (name === "hadoop") return (await import("./hadoop/index.ts")).hadoopPolicy;
  const module: { default?: unknown } = await import(pathToFileURL(name).href).catch((error: Error) => {
    throw new InputError(`The policy cannot be loaded: ${error.message}`, { file: name });
  });
  if (typeof module.default === "function") return module.default as PolicyFactory;
  throw new InputError(
    "A policy's default export must be a function: (cluster) => ({ heartbeat, quiet, round })",
    {
      file: name,
    },
  );
}
