import * as z from "zod";
import { STORE } from "../../runtime/edge/network.ts";
import { isMapping } from "../draft.ts";
import type { Trigger } from "../model.ts";
import { parseDuration } from "../units.ts";
import { CALL } from "./event-fields.ts";
import { eventMatch } from "./event-match.ts";
import * as is from "./fields.ts";
import { contract, nodeGroups } from "./settings.ts";
import { scalarProblem, words } from "./shapes.ts";

const TARGETS = {
  rm: { pattern: /^rm(:[1-9])?$/, example: "rm, rm:2" },
  nm: { pattern: /^nm(:.+)?$/, example: "nm:NODE" },
  am: { pattern: /^am(:.+)?$/, example: "am:APP" },
  nats: { pattern: /^nats$/, example: "nats" },
};

const targetOf = (...kinds: (keyof typeof TARGETS)[]) =>
  is.field(`a target such as ${kinds.map((kind) => TARGETS[kind].example).join(", ")}`, (value) =>
    typeof value === "string" && kinds.some((kind) => TARGETS[kind].pattern.test(value)) ? value : undefined,
  );
const anyTarget = targetOf("rm", "nm", "am", "nats");
const targets = is.list(anyTarget);
const node = targetOf("nm");
const CALL_OR_STORE = words(...CALL.words, STORE);
const call = is.name.refine((name) => !scalarProblem(name, CALL_OR_STORE), {
  error: ({ input }) => scalarProblem(input, CALL_OR_STORE),
});

const isOrdinal = (value: unknown) => is.countFromOne.safeParse(value).success;

const trigger = eventMatch("nth", "delay", "after").transform(
  ({ nth = 1, delay = 0, after, ...match }, context): Trigger => {
    const complain = (key: string, message: string) =>
      context.issues.push({ code: "custom", input: match, path: [key], message });
    const delayMs = parseDuration(delay);
    if (delayMs === undefined) complain("delay", "must be a duration with its unit, such as 500ms");
    if (!isOrdinal(nth)) complain("nth", "must be a whole number, 1 or more");
    if (after !== undefined && !isOrdinal(after))
      complain("after", "must be the number of an earlier fault, from 1");
    if (match.type === undefined) complain("type", "is missing; give an event's type, such as container");
    return {
      match,
      nth: Number(nth),
      delayMs: delayMs ?? 0,
      ...(after !== undefined && { after: Number(after) }),
    };
  },
);

const action = <const Verb extends string, Shape extends Record<string, z.ZodType>>(
  verb: Verb,
  shape: Shape,
) =>
  is.section({
    do: z.literal(verb),
    atMs: is.duration.optional(),
    when: trigger.optional(),
    ...shape,
  });

const forMs = is.durationOrNever.default(Infinity);
/** Read later, once it is laid over the settings that it changes. */
const change = z.unknown().optional();

const ACTIONS = {
  kill: action("kill", {
    target: anyTarget,
    restartAfterMs: is.duration.optional(),
    daemonOnly: is.flag.default(false),
  }),
  pause: action("pause", { target: anyTarget, forMs }),
  partition: action("partition", {
    target: targets,
    from: targets.optional(),
    oneWay: is.oneOf("in", "out").optional(),
    forMs,
  }),
  network: action("network", {
    target: targets.optional(),
    call: call.optional(),
    only: is.oneOf("request", "reply").optional(),
    drop: is.fraction.default(0),
    duplicate: is.fraction.default(0),
    delayMs: is.duration.default(0),
    jitterMs: is.duration.default(0),
    times: is.countFromOne.optional(),
    forMs,
  }),
  checkpoint: action("checkpoint", {
    target: node.default("nm"),
    slowMs: is.duration.default(0),
    fail: is.flag.default(false),
    forMs,
  }),
  unhealthy: action("unhealthy", { target: node, forMs }),
  resize: action("resize", {
    target: node,
    memory: is.memory.optional(),
    vcores: is.count.optional(),
    timeoutMs: is.durationOrNever.default(Infinity),
  }),
  add: action("add", { nodes: nodeGroups }),
  decommission: action("decommission", { target: node, timeoutMs: is.durationOrNever.default(0) }),
  recommission: action("recommission", { target: node }),
  refresh: action("refresh", {
    scheduler: change,
    preemption: change,
    set: change,
    hadoop: is.list(is.name).optional(),
    replace: is.flag.default(false),
  }),
  killApp: action("killApp", { target: targetOf("am") }),
  crash: action("crash", { exit: is.integer.default(1) }),
  preempt: action("preempt", {
    target: targetOf("am", "nm").optional(),
    count: is.countLimit.default(1),
    am: is.flag.default(false),
    graceMs: is.duration.optional(),
    contract: contract.optional(),
    cancelAfterMs: is.duration.optional(),
  }),
};

type Verb = keyof typeof ACTIONS;
export type FaultInput = z.output<(typeof ACTIONS)[Verb]>;

const verbs = Object.keys(ACTIONS) as Verb[];
const withUnknownVerb = z
  .looseObject(
    { do: is.field(`one of ${verbs.join(", ")}`, () => undefined) },
    { error: "must be a mapping such as { at: 60s, do: kill, target: rm }" },
  )
  .pipe(z.never());

export const fault = is.chosen<FaultInput>((input) => {
  const verb = verbs.find((known) => isMapping(input) && input.do === known);
  return verb ? ACTIONS[verb] : withUnknownVerb;
});
