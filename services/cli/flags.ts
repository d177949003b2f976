/** Flags that several commands share, and parsers for their values. */
import { type Command, InvalidArgumentError, Option } from "commander";
import type { ScenarioInput } from "../../shared/scenario/load.ts";

export interface JsonFlag {
  json?: boolean;
}

export interface ScenarioFlags extends JsonFlag {
  hadoopConf?: string[];
  trace?: string[];
  nodes?: string;
  mapQueue?: Record<string, string>;
  set?: Record<string, string>;
  seed?: number;
  until?: string;
  out?: string;
}

export function jsonOption(): Option {
  return new Option("--json", "print the result alone, as JSON");
}

/** Adds `[scenario]`, the flags that build or change one, `--out` and `--json`. */
export function withScenarioFlags(command: Command, out = "the run folder, new or empty"): Command {
  return command
    .argument("[scenario]", "a YAML file, or a name from `usurp scenarios`")
    .optionsGroup("Scenario:")
    .option("--hadoop-conf <path>", "a Hadoop configuration folder or XML file; repeatable", repeated)
    .option(
      "--trace <file>",
      "SLS, Rumen, SYNTH, SWIM, DynoYARN, a saved /apps or an RM log; repeatable",
      repeated,
    )
    .option("--nodes <spec>", "600x32GB, 600x32GB/16, a count, an SLS topology or a saved /nodes")
    .option("--map-queue <old=new>", "send a trace's queue elsewhere; repeatable", pairs)
    .option("--set <key=value>", "a scenario key (policy=hadoop) or a yarn.* key; repeatable", pairs)
    .option("--seed <n>", "the seed of all that is random", integerIn(0))
    .option("--until <time>", "stop at this scenario time, such as 90s or 2h")
    .optionsGroup("Options:")
    .option("--out <dir>", out)
    .addOption(jsonOption());
}

/** What `loadScenario` and the library's functions take. */
export function scenarioInput(scenario: string | undefined, flags: ScenarioFlags): ScenarioInput {
  const { hadoopConf, trace, nodes, mapQueue, set, seed, until } = flags;
  return { scenario, hadoopConf, trace, nodes, mapQueue, set, seed, until };
}

/** The arguments that would name the same scenario to another command. */
export function scenarioWords(scenario: string | undefined, flags: ScenarioFlags): string[] {
  const flag = (name: string, value: string | number | undefined) =>
    value === undefined ? [] : [`--${name}`, String(value)];
  const flagsOf = (name: string, values = {}) =>
    Object.entries(values).flatMap((pair) => flag(name, pair.join("=")));
  return [
    ...(scenario === undefined ? [] : [scenario]),
    ...(flags.hadoopConf ?? []).flatMap((path) => flag("hadoop-conf", path)),
    ...(flags.trace ?? []).flatMap((file) => flag("trace", file)),
    ...flag("nodes", flags.nodes),
    ...flagsOf("map-queue", flags.mapQueue),
    ...flagsOf("set", flags.set),
    ...flag("seed", flags.seed),
    ...flag("until", flags.until),
  ];
}

/** Ends a command's help with examples. */
export function withExamples(command: Command, ...examples: string[]): Command {
  return command.addHelpText("after", `\nExamples:\n${examples.map((line) => `  ${line}`).join("\n")}`);
}

export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** Collects repeated `KEY=VALUE`. The last value of a key wins. */
export function pairs(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const at = text.indexOf("=");
  const key = text.slice(0, at).trim();
  if (at < 0 || !key) throw new InvalidArgumentError("Write it as KEY=VALUE.");
  return { ...earlier, [key]: text.slice(at + 1).trim() };
}

export function integerIn(min: number, max = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    const value = /^\s*-?\d+\s*$/.test(text) ? Number(text) : Number.NaN;
    if (value >= min && value <= max) return value;
    const range = max === Number.MAX_SAFE_INTEGER ? `${min} or more` : `from ${min} to ${max}`;
    throw new InvalidArgumentError(`Give a whole number, ${range}.`);
  };
}

export function positiveNumber(text: string): number {
  const value = Number(text);
  if (value > 0 && Number.isFinite(value)) return value;
  throw new InvalidArgumentError("Give a number above 0.");
}

export interface JobsFlag {
  jobs?: number;
}

export const jobsOption = (what: string) =>
  new Option("--jobs <n>", `${what} at once (default: one for each core)`).argParser(integerIn(1, 256));

/** For a repeatable flag that takes names with commas between. */
export const commaList = (text: string, earlier: string[] = []) => [
  ...earlier,
  ...text
    .split(",")
    .map((name) => name.trim().toLowerCase())
    .filter(Boolean),
];
