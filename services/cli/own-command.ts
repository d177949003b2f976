import { basename, relative } from "node:path";
import { shellWord } from "./terminal.ts";

/** How the user started us, for the commands that we suggest: a checkout has no `usurp` on its path. */
export function ownCommand(): string {
  const [, script = "usurp"] = process.argv;
  const folders = process.env.PATH?.split(":") ?? [];
  if (basename(script) === "usurp" && process.env.npm_command === "exec") return "npx usurp";
  if (folders.some((folder) => `${folder}/usurp` === script)) return "usurp";
  const near = relative("", script);
  if (near.startsWith("..")) return shellWord(script);
  return shellWord(near.includes("/") ? near : `./${near}`);
}
