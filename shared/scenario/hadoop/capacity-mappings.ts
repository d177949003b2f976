/** The capacity scheduler's queue mappings, in both forms, as placement rules. */
import { basename, dirname, join } from "node:path";
import * as z from "zod";
import { Draft } from "../draft.ts";
import { kindOf, readText } from "../files.ts";
import { InputError, quote } from "../input-error.ts";
import type { PlacementRule, Source } from "../model.ts";
import * as is from "../schema/fields.ts";
import type { Found } from "./capacity-rules.ts";
import { CAPACITY, RM } from "./keys.ts";
import { MappingTargets } from "./mapping-targets.ts";
import type { Translation } from "./translation.ts";
import { bool, choice, text, words } from "./values.ts";

type Matcher = Pick<PlacementRule, "user" | "group" | "app">;

const AS_SUBMITTED: PlacementRule = { queue: "%specified", create: true, otherwise: "reject" };

const TARGETS = {
  specified: "%specified",
  primaryGroup: "%primary_group",
  secondaryGroup: "%secondary_group",
  primaryGroupUser: "%primary_group.%user",
  secondaryGroupUser: "%secondary_group.%user",
  user: "%user",
  applicationName: "%application",
};

const jsonRule = z.object({
  type: is.oneOf("user", "group", "application"),
  matches: is.name,
  policy: is.oneOf(...Object.keys(TARGETS), "reject", "defaultQueue", "setDefaultQueue", "custom"),
  parentQueue: is.name.optional(),
  fallbackResult: is.oneOf("skip", "reject", "placeDefault").default("skip"),
  create: is.flag.default(true),
  value: is.name.optional(),
  customPlacement: is.name.optional(),
});
const jsonRules = z.object(
  {
    rules: is.chosen((rules) =>
      Array.isArray(rules) ? is.list(jsonRule) : z.never("must be a list of rules"),
    ),
  },
  { error: 'must be JSON such as {"rules": [...]}' },
);

export function readMappings(out: Translation): void {
  const overrides = out.isOn(`${CAPACITY}queue-mappings-override.enable`, bool);
  const format = out.read(`${CAPACITY}mapping-rule-format`, choice({ legacy: "legacy", json: "json" }));
  const targets = new MappingTargets(out.draft);
  const found = format?.value === "json" ? fromJson(out, targets, format.source) : fromLists(out, targets);
  if (!found?.value.length) return;
  const rules = overrides ? found.value : found.value.map((rule) => ({ ...rule, requested: "default" }));
  out.draft.put(["scheduler", "placement"], [...rules, AS_SUBMITTED], found.source);
}

/** A mapping whose queue turns out not to exist falls back to the default queue. */
function orDefault(matcher: Matcher, { queue, isSure }: { queue: string; isSure: boolean }): PlacementRule[] {
  const fallback: PlacementRule = { ...matcher, queue: "root.default", create: false, otherwise: "reject" };
  return isSure
    ? [{ ...fallback, queue }]
    : [{ ...matcher, queue, create: true, otherwise: "skip" }, fallback];
}

function fromLists(out: Translation, targets: MappingTargets): Found<PlacementRule[]> | undefined {
  const byUser = out.read(`${CAPACITY}queue-mappings`, words);
  const byName = out.read(`${RM}scheduler.queue-placement-rules.app-name`, words);
  const rules = (found: Found<string[]> | undefined, implied: string[], example: string) =>
    (found?.value ?? []).flatMap((mapping) => {
      const [type, who, queue, extra] = [...implied, ...mapping.split(":").map((part) => part.trim())];
      const matcher = who && matcherOf(type === "u" ? "user" : type === "g" ? "group" : implied[0], who);
      if (found && matcher && queue && extra === undefined)
        return orDefault(matcher, targets.resolve(queue, found.source));
      throw new InputError(`${quote(mapping)} is no mapping; write ${example}`, found?.source);
    });
  const value = [
    ...rules(byUser, [], "u:USER:QUEUE or g:GROUP:QUEUE"),
    ...rules(byName, ["application"], "NAME:QUEUE"),
  ];
  const source = (byUser ?? byName)?.source;
  return source && { value, source };
}

function matcherOf(type: string | undefined, who: string): Matcher | undefined {
  if (type === "user") return who === "%user" || who === "*" ? {} : { user: who };
  if (type === "application") return who === "%application" || who === "*" ? {} : { app: who };
  return type === "group" ? { group: who } : undefined;
}

function fromJson(out: Translation, targets: MappingTargets, formatAt: Source): Found<PlacementRule[]> {
  const { value: json, source } = jsonText(out, formatAt);
  const draft = new Draft().put(["json"], parseJson(json, source), (path) => ({
    ...source,
    key: [source.key, ...path.slice(1)].join(" "),
  }));
  const defaults: { matcher: Matcher; queue: string }[] = [{ matcher: {}, queue: "root.default" }];

  const value = is.readPart(jsonRules, draft, ["json"]).rules.flatMap((rule, index): PlacementRule[] => {
    const needed = (key: "value" | "customPlacement") => {
      const given = rule[key];
      if (given) return given;
      throw draft.error(["json", "rules", index], `the policy ${rule.policy} needs ${key}`);
    };
    if (rule.type === "group" && rule.matches === "*") {
      throw draft.error(["json", "rules", index], 'a group rule cannot match *; use "type": "user"');
    }
    const matcher = matcherOf(rule.type, rule.matches) ?? {};
    if (rule.policy === "setDefaultQueue") {
      defaults.unshift({ matcher, queue: needed("value") });
      return [];
    }
    // The default queue is whichever was last set for this app, so there is a rule for each that it may be.
    const toDefault = defaults
      .filter((set) => (["user", "app"] as const).every((key) => agree(set.matcher[key], matcher[key])))
      .map(
        (set): PlacementRule => ({
          ...set.matcher,
          ...matcher,
          queue: set.queue,
          create: false,
          otherwise: "reject",
        }),
      );
    if (rule.policy === "defaultQueue") return toDefault;
    if (rule.policy === "reject") return [{ ...matcher, queue: null, create: false, otherwise: "reject" }];
    const target = TARGETS[rule.policy as keyof typeof TARGETS] ?? needed("customPlacement");
    const isNested = rule.parentQueue && rule.policy !== "custom" && rule.policy !== "specified";
    const { queue } = targets.resolve(isNested ? `${rule.parentQueue}.${target}` : target, source);
    const otherwise = rule.fallbackResult === "reject" ? "reject" : "skip";
    return [
      { ...matcher, queue, create: rule.create, otherwise },
      ...(rule.fallbackResult === "placeDefault" ? toDefault : []),
    ];
  });
  return { value, source };
}

const agree = (a: string | undefined, b: string | undefined) => a === undefined || b === undefined || a === b;

function jsonText(out: Translation, formatAt: Source): Found<string> {
  const inline = out.read(`${CAPACITY}mapping-rule-json`, text);
  const named = out.read(`${CAPACITY}mapping-rule-json-file`, text);
  if (inline?.value) return inline;
  if (!named) return { value: '{"rules": []}', source: formatAt };
  // The path is the ResourceManager's own, so a copy beside the configuration comes first.
  const beside = join(dirname(named.source.file), basename(named.value));
  const file = kindOf(beside) ? beside : named.value;
  return { value: readText(file, "xmlBytes", named.source), source: { key: "rules", file, line: undefined } };
}

function parseJson(json: string, source: Source): unknown {
  try {
    return JSON.parse(json);
  } catch (error) {
    throw new InputError(`not valid JSON: ${(error as Error).message}`, source);
  }
}
