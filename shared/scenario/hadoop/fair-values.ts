/** The fair scheduler's four ways of writing resources. */
import { assignments, derive, type Kind, megabytes, text } from "./values.ts";

export interface Resources {
  /** Percentages are text, such as `50%`. A resource that is left out is absent. */
  spelt: { memory?: string | number | undefined; vcores?: string | number | undefined };
  isPercent: boolean;
  /** Resources other than memory and vcores. */
  others: string[];
}

function percentage(value: string | undefined): string | undefined {
  const amount = /^(\d+(?:\.\d*)?) *%$/.exec(value ?? "")?.[1];
  return amount && `${Math.min(100, Number(amount))}%`;
}

function readNamed(value: string): Resources | undefined {
  const parts = assignments(value);
  const isPercent = value.includes("%");
  const read = new Map(
    [...(parts ?? [])].map(([name, part]) => [name, isPercent ? percentage(part) : megabytes(part)]),
  );
  if (!parts || [...read.values()].includes(undefined)) return undefined;
  const missing = isPercent ? "0%" : undefined;
  return {
    spelt: {
      memory: read.get("memory-mb") ?? read.get("memory") ?? missing,
      vcores: read.get("vcores") ?? missing,
    },
    isPercent,
    others: [...read.keys()].filter((name) => !/^(memory(-mb)?|vcores)$/.test(name)),
  };
}

function readUnnamed(value: string): Resources | undefined {
  const isPercent = value.includes("%");
  const before = (word: string) => {
    const amount = new RegExp(`(?:^|[\\s,a-z])(\\d+(?:\\.\\d*)?(?:\\s*%)?)\\s*${word}`, "i").exec(value)?.[1];
    return isPercent ? (percentage(value) ?? percentage(amount)) : amount && Number.parseInt(amount, 10);
  };
  const [memory, vcores] = isPercent ? [before("memory"), before("cpu")] : [before("mb"), before("vcores")];
  const isComplete = memory !== undefined && vcores !== undefined && value.split(",").length <= 2;
  return isComplete ? { spelt: { memory, vcores }, isPercent, others: [] } : undefined;
}

export const resources: Kind<Resources> = derive(
  text,
  (value) => (value.includes("=") ? readNamed(value) : readUnnamed(value)),
  'resources such as "10240 mb, 10 vcores", "memory-mb=10240, vcores=10" or "50%"',
);
