/** `usurp up --hadoop`, driven as a user drives it. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, vi } from "vitest";
import { scratch, usurp } from "../support/cli.ts";
import { javaEnvironment, start } from "./java.ts";

export const PATIENCE = { timeout: 240_000, interval: 100 };

export async function up(scenario, ...flags: string[]) {
  const folder = scratch({ "cluster.yaml": JSON.stringify(scenario) });
  const out = join(folder, "my run");
  const environment = javaEnvironment();
  const args = [
    "up",
    join(folder, "cluster.yaml"),
    "--hadoop",
    "--port",
    "0",
    "--out",
    out,
    "--json",
    ...flags,
  ];
  const server = usurp(args, { env: environment });
  let printed = "";
  server.stderr.on("data", (text) => {
    printed += text;
  });
  await vi.waitFor(() => expect(printed).toMatch(/HADOOP_CONF_DIR=.*\n/), { timeout: 60_000 });
  const confDir = /HADOOP_CONF_DIR='(.*)'/.exec(printed)[1];
  const port = /http:\/\/127.0.0.1:(\d+)/.exec(printed)[1];

  const events = (match) =>
    readFileSync(join(out, "events.jsonl"), "utf8")
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line))
      .filter((event) => Object.entries(match).every(([key, value]) => event[key] === value));

  return {
    confDir,
    events,
    run: (command: string[], env = {}) =>
      start(command, { ...environment, HADOOP_CONF_DIR: confDir, ...env }),
    async usurp(...words: string[]) {
      const { exitCode, stderr } = await usurp([...words, "--port", port]);
      expect(exitCode, stderr).toBe(0);
    },
    /** Waits for so many matching events. */
    async seen(match, count = 1) {
      await vi.waitFor(
        () => expect(events(match).length, JSON.stringify(match)).toBeGreaterThanOrEqual(count),
        PATIENCE,
      );
      return events(match);
    },
    /** All that containers have written to their log files of this name. */
    logs(name: string) {
      const paths = readdirSync(join(out, "containers"), { recursive: true }).sort();
      const wanted = paths.filter((path) => path.endsWith(`/${name}`));
      return wanted.map((path) => readFileSync(join(out, "containers", path), "utf8")).join("");
    },
    /** The run's summary. A client hears that its app has finished before the AM has exited. */
    async stop() {
      const states = () => new Map(events({ type: "app" }).map(({ app, state }) => [app, state])).values();
      await vi.waitFor(() => expect([...states()]).not.toContain("RUNNING"), PATIENCE);
      server.kill("SIGINT");
      return JSON.parse((await server).stdout);
    },
  };
}
