/** The queues and apps that `expect` and a fault's `when` name must be ones that the run can have. */
import { type Draft, isMapping, type Path } from "../draft.ts";
import { quote } from "../input-error.ts";
import type { Scenario } from "../model.ts";
import { suggest } from "../suggest.ts";
import type { OnAbsent } from "./absent.ts";
import { allQueues } from "./queues.ts";

type Check = (name: string, at: Path) => void;

function queueCheck(draft: Draft, { scheduler, revisions }: Scenario): Check {
  const roots = [scheduler.root, ...revisions.map((revision) => revision.scheduler.root)];
  const queues = roots.flatMap(allQueues);
  const paths = [...new Set(queues.map(({ path }) => path))];
  return (name, at) => {
    if (queues.some(({ path, template }) => name === path || (template && name.startsWith(`${path}.`))))
      return;
    const meant = paths.find((path) => path.endsWith(`.${name}`)) ?? name;
    throw draft.error(at, `there is no queue ${quote(name)}; ${suggest(meant, paths)}`);
  };
}

/** With no apps of its own, a scenario may be waiting for any. */
function appCheck({ apps }: Scenario, onAbsent: OnAbsent): Check {
  const names = new Set(apps.map(({ name }) => name));
  return (name, at) => {
    if (names.size === 0 || names.has(name) || names.has(name.replace(/#\d+$/, ""))) return;
    onAbsent(at, `app ${quote(name)}`, suggest(name, [...names]));
  };
}

export function checkExpectedNames(draft: Draft, scenario: Scenario, onAbsent: OnAbsent): void {
  if (!scenario.expect && !scenario.faults.some(({ when }) => when)) return;
  const [queue, app] = [queueCheck(draft, scenario), appCheck(scenario, onAbsent)];
  const keysAt = (at: Path) => Object.keys(draft.get(at) ?? {});
  const checkValue = (at: Path, check: Check) => {
    const name = draft.get(at);
    if (typeof name === "string") check(name, at);
  };
  const checkMatch = (at: Path) => {
    checkValue([...at, "name"], app);
    checkValue([...at, "for"], queue);
    // A rejected app's event has whatever queue it asked for.
    if (draft.get([...at, "type"]) !== "app") checkValue([...at, "queue"], queue);
  };
  /** One item may stand in place of a list. */
  const itemsAt = (at: Path) =>
    isMapping(draft.get(at)) ? [at] : keysAt(at).map((index) => [...at, Number(index)]);
  const byPolicy = ["expect", "byPolicy"];
  for (const at of [["expect"], ...keysAt(byPolicy).map((policy) => [...byPolicy, policy])]) {
    for (const name of keysAt([...at, "queues"])) queue(name, [...at, "queues", name]);
    for (const name of keysAt([...at, "jobs"])) app(name, [...at, "jobs", name]);
    for (const event of itemsAt([...at, "events"])) checkMatch([...event, "match"]);
  }
  for (const fault of itemsAt(["faults"])) checkMatch([...fault, "when"]);
}
