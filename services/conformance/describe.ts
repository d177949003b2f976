/** Results as plain text. It holds the AM's own words, so whoever shows it must make it safe. */
import { roleOf } from "../../shared/protocol/ids.ts";
import type { Breach, WireMessage } from "./result.ts";

const LONGEST_BODY = 600;

/** Leaves out what is empty or opaque, so that the telling fields stand out. */
function telling(key: string, value: unknown): unknown {
  if (key === "availableResources" || key === "numClusterNodes" || key === "containerToken") return undefined;
  return Array.isArray(value) && value.length === 0 ? undefined : value;
}

function describeMessage({ t, from, to, call, n, fate, body, error }: WireMessage): string {
  const route = [from, to].map((address) => (roleOf(address) === "am" ? "AM" : address)).join(" → ");
  const content = error ?? JSON.stringify(body, telling) ?? "";
  const shown = content.length > LONGEST_BODY ? `${content.slice(0, LONGEST_BODY)}…` : content;
  return `${(t / 1000).toFixed(3)} s  ${route}  ${call} n=${n}${fate === "delivered" ? "" : ` (${fate})`}  ${shown}`;
}

export function describeBreach({ rule, name, level, text, message, messages, fix }: Breach): string[] {
  return [
    `Rule ${rule} (${name}), a ${level.toUpperCase()}: ${text}`,
    `But ${message}.`,
    ...messages.map((each) => `  ${describeMessage(each)}`),
    `To fix: ${fix}`,
  ];
}
