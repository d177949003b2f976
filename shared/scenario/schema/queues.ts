import * as z from "zod";
import { isMapping } from "../draft.ts";
import type { Quota } from "../model.ts";
import { parseMemory, parseNumber } from "../units.ts";
import * as is from "./fields.ts";

type Amount = Quota["memory"];

function readRelative(value: unknown): Amount | undefined {
  const match = typeof value === "string" ? /^([\d.e-]+) *(%|w)$/i.exec(value.trim()) : null;
  const amount = is.readAmount(Number(match?.[1]));
  if (amount === undefined || (match?.[2] === "%" && amount > 100)) return undefined;
  return { unit: match?.[2] === "%" ? "percent" : "weight", value: amount };
}

const absolute = (value: number | undefined): Amount | undefined =>
  value === undefined ? undefined : { unit: "absolute", value };
const UNLIMITED = absolute(Infinity);

const quotaPart = (expected: string, read: (value: unknown) => number | undefined) =>
  is
    .field(`${expected}, a percentage such as 50% or a weight such as 2w`, (value) =>
      value === "unlimited" ? UNLIMITED : (readRelative(value) ?? absolute(read(value))),
    )
    .optional();

/** As written: a resource that is left out means one thing in a guarantee and another in a maximum. */
export type QuotaInput = Partial<Quota> & { plainPercent?: number };

const quotaByResource = is.section({
  memory: quotaPart("a size such as 10GB", parseMemory),
  vcores: quotaPart("a number", is.readAmount),
});

const quotaInOne = is.field<QuotaInput>(
  "a percentage from 0 to 100, a weight such as 2w, a size such as 10GB, or { memory, vcores }",
  (value) => {
    const bare = parseNumber(value);
    const isBare = bare !== undefined;
    const both = readRelative(isBare ? `${bare}%` : value);
    if (both)
      return { memory: both, vcores: both, ...(both.unit === "percent" && { plainPercent: both.value }) };
    const memory = isBare ? undefined : value === "unlimited" ? UNLIMITED : absolute(parseMemory(value));
    return memory && { memory };
  },
);

const quota = is.chosen<QuotaInput>((input) => (isMapping(input) ? quotaByResource : quotaInOne));
const maximum = quota.refine((max) => max?.memory?.unit !== "weight" && max?.vcores?.unit !== "weight", {
  error: "a maximum cannot be a weight; give a percentage or a size",
});

export const resourceLimit = is.section(
  { memory: is.memoryLimit.default(Infinity), vcores: is.countLimit.default(Infinity) },
  is.memoryAlone,
);

const names = is.list(is.name).default([]);
const submitters = is.section({ users: names, groups: names });
const everyone = is.field("everyone, or { users, groups }", (value) =>
  value === "everyone" ? value : undefined,
);

const settings = {
  capacity: quota.optional(),
  maxCapacity: maximum.optional(),
  max: maximum.optional(),
  byLabel: is
    .dictionary(is.section({ capacity: quota.optional(), maxCapacity: maximum.optional() }))
    .optional(),
  weight: is.amount.optional(),
  min: is.section({ memory: is.memory.default(0), vcores: is.count.default(0) }, is.memoryAlone).optional(),
  order: is.oneOf("fifo", "fair", "drf", "utilization", "priority-utilization").optional(),
  sizeBasedWeight: is.flag.optional(),
  priority: is.integer.optional(),
  stopped: is.flag.optional(),
  submitters: is
    .chosen<z.output<typeof submitters> | "everyone">((input) => (isMapping(input) ? submitters : everyone))
    .optional(),
  labels: is.list(is.name).optional(),
  defaultLabel: is.text.optional(),
  maxAllocation: resourceLimit.optional(),
  userLimitFactor: is.amountLimit.optional(),
  minUserLimitPercent: is.percent.optional(),
  userWeights: is.record(is.amount).optional(),
  maxAmShare: is.fractionLimit.optional(),
  maxApps: is.countLimit.optional(),
  maxRunningApps: is.countLimit.optional(),
  defaultAppPriority: is.integer.optional(),
  preemptable: is.flag.optional(),
  preemptableWithin: is.flag.optional(),
  amPreemptable: is.flag.optional(),
  timeouts: is
    .section(
      { minShareMs: is.durationOrNever.optional(), fairShareMs: is.durationOrNever.optional() },
      (both) => ({
        minShare: both,
        fairShare: both,
      }),
    )
    .optional(),
  threshold: is.fraction.optional(),
};

export const QueueSettings = is.section(settings);
export type QueueSettings = z.output<typeof QueueSettings>;

export interface QueueInput extends QueueSettings {
  queues: Map<string, QueueInput> | undefined;
  template: QueueSettings | undefined;
}

export const queues: z.ZodType<Map<string, QueueInput>> = is.dictionary(
  is.section({
    ...settings,
    template: QueueSettings.optional(),
    queues: z.lazy(() => queues).optional(),
  }),
);

export const RootSettings = is.section({ ...settings, template: QueueSettings.optional() });

export const placementRule = is.section({
  user: is.name.optional(),
  group: is.name.optional(),
  app: is.name.optional(),
  requested: is.name.optional(),
  queue: is.name.nullable(),
  create: is.flag.default(false),
  createParents: is.flag.optional(),
  otherwise: is.oneOf("skip", "reject").default("skip"),
});
