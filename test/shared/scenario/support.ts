import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { InputError } from "../../../shared/scenario/input-error.ts";
import { loadConfiguration, loadScenario } from "../../../shared/scenario/load.ts";
import { allQueues } from "../../../shared/scenario/resolve/queues.ts";

/** Writes the files, text or bytes, and returns a function that gives each one's path. */
export function files(contents = {}) {
  const folder = mkdtempSync(join(tmpdir(), "usurp-input-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(contents)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return (name = "") => join(folder, name);
}

/** The message of the InputError that loading must give, with temporary folders left out. */
export async function refusal(loading) {
  const error = await Promise.resolve()
    .then(typeof loading === "function" ? loading : () => loading)
    .then(
      () => "nothing was refused",
      (thrown) => thrown,
    );
  expect(error).toBeInstanceOf(InputError);
  return error.message.replace(/\S*usurp-input-\w+\//g, "");
}

/** One property a line, the first on line 2. */
export function xml(keys, prefix = "") {
  const lines = Object.entries(keys).map(
    ([key, value]) => `<property><name>${prefix}${key}</name><value>${value}</value></property>`,
  );
  return ["<configuration>", ...lines, "</configuration>"].join("\n");
}

export const capacityXml = (keys) => xml(keys, "yarn.scheduler.capacity.");

export const HALVES = { "root.queues": "a,b", "root.a.capacity": 50, "root.b.capacity": 50 };

export const queuesOf = ({ scheduler }) =>
  Object.fromEntries(allQueues(scheduler.root).map((queue) => [queue.path, queue]));

/** Loads a configuration folder with these files. */
export async function conf(contents, input = {}) {
  const { scenario, ignored } = await loadConfiguration({ hadoopConf: [files(contents)()], ...input });
  const reasons = Object.fromEntries(ignored.map(({ key, reason }) => [key, reason]));
  return { ...scenario, scenario, queues: queuesOf(scenario), ignored: reasons };
}

export const capacity = (keys, site = {}, input = {}) =>
  conf({ "capacity-scheduler.xml": capacityXml(keys), "yarn-site.xml": xml(site) }, input);

export const fair = (inside, site = {}, input = {}) =>
  conf(
    { "fair-scheduler.xml": `<allocations>\n${inside}\n</allocations>`, "yarn-site.xml": xml(site) },
    input,
  );

export const traced = (content, input = {}) =>
  loadScenario({ trace: files({ trace: content })("trace"), ...input });

export const records = (...values) => values.map((value) => JSON.stringify(value, undefined, 1)).join("\n");

export const taskCount = (apps) =>
  apps.flatMap(({ tasks }) => tasks).reduce((sum, { count }) => sum + count, 0);
