/** The capacity scheduler's ways of writing a share. */
import { assignments, float, type Kind, megabytes } from "./values.ts";

export interface Capacity {
  mode: "percent" | "weight" | "absolute" | "mixed";
  /** The percentage, the weight, or the memory in MB. */
  amount: number;
  vcores?: number;
  /** As a scenario writes it, by resource. */
  spelt: { memory: string | number; vcores: string | number };
  /** Resources other than memory and vcores. */
  others: string[];
}

const uniform = (mode: Capacity["mode"], amount: number, suffix: string): Capacity => ({
  mode,
  amount,
  spelt: { memory: amount + suffix, vcores: amount + suffix },
  others: [],
});

export const NO_CAPACITY = uniform("percent", 0, "%");

function readVector(text: string, missingVcores: string | number): Capacity | undefined {
  const parts = assignments(text);
  const part = (value: string | undefined, read: (text: string) => number | undefined) =>
    value === undefined || /^\d+(\.\d*)?[%w]$/.test(value) ? value : read(value);
  const memory = part(parts?.get("memory") ?? parts?.get("memory-mb"), megabytes);
  const vcores = parts?.has("vcores") ? part(parts.get("vcores"), float.read) : missingVcores;
  if (!parts || memory === undefined || vcores === undefined) return undefined;
  const isAbsolute = typeof memory === "number" && !/[%w]$/.test(`${vcores}`);
  return {
    mode: isAbsolute ? "absolute" : "mixed",
    amount: Number.parseFloat(`${memory}`),
    ...(typeof vcores === "number" && { vcores }),
    spelt: { memory, vcores },
    others: [...parts.keys()].filter((name) => !/^(memory(-mb)?|vcores)$/.test(name)),
  };
}

function readCapacity(text: string, missingVcores: string | number): Capacity | undefined {
  if (/^\[.*\]$/s.test(text)) return readVector(text.slice(1, -1), missingVcores);
  const isWeight = text.endsWith("w");
  const amount = float.read(isWeight ? text.slice(0, -1) : text);
  if (amount === undefined || amount < 0 || amount > (isWeight ? 10_000 : 100)) return undefined;
  return isWeight ? uniform("weight", amount, "w") : uniform("percent", amount, "%");
}

export const capacity: Kind<Capacity> = {
  expected: "a number from 0 to 100, a weight such as 2w, or [memory=10240,vcores=10]",
  read: (text) => readCapacity(text, 0),
};

export const maximumCapacity: Kind<Capacity> = {
  expected: "a number from 0 to 100, -1, or [memory=10240,vcores=10]",
  read(text) {
    const maximum = readCapacity(float.read(text) === -1 ? "100" : text, "unlimited");
    return maximum?.mode === "weight" ? undefined : maximum;
  },
};
