import { expect } from "vitest";
import { scratch, usurp } from "./cli.ts";
import { PATIENTLY } from "./nats.ts";

/** `usurp up` on a free port. `ask` runs a command against it, and `stop` gives its summary. */
export async function startUp(scenario: object, flags: string[] = []) {
  const cwd = scratch({ "s.yaml": JSON.stringify(scenario) });
  const process = usurp(["up", "s.yaml", "--port", "0", "--out", "run", "--json", ...flags], { cwd });
  let said = "";
  process.stderr.on("data", (text) => {
    said += text;
  });
  await expect.poll(() => said, PATIENTLY).toMatch(/Dashboard +http:\S+\n/);
  const url = /Dashboard +(\S+)/.exec(said)[1];
  return {
    cwd,
    url,
    ask: (...words: string[]) => usurp([...words, "--url", url], { cwd }),
    status: async () => (await fetch(new URL("/usurp/status", url))).json(),
    async stop() {
      process.kill("SIGINT");
      return JSON.parse((await process).stdout);
    },
  };
}
