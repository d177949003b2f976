/** Accounts for each scheduling key that no reader looked for. */
import { InputError } from "../input-error.ts";
import type { Source } from "../model.ts";
import { nearest, suggest } from "../suggest.ts";
import { CAPACITY, FAIR } from "./keys.ts";
import type { Translation } from "./translation.ts";

const SCHEDULING =
  /^yarn\.(scheduler\.|sls\.|resource-types|cluster\.|resourcemanager\.(scheduler\.|monitor\.|placement|reservation|opportunistic|nodemanagers\.heartbeat|.*preempt))/;
/** These start like scheduling keys, but are about ports, threads and metrics. */
const PLUMBING =
  /\.scheduler\.(address|client\.thread-count)|^yarn\.sls\.(metrics|runner|dns|am\.type|org\.)/;
const FOR_SCHEDULER = {
  fair: /^yarn\.scheduler\.(fair\.|increment-|reservation-threshold)|\.increment-allocation$/,
  capacity: /^yarn\.(scheduler\.capacity\.|resourcemanager\.(monitor\.capacity|scheduler\.monitor)\.)/,
};
/** Past this many unread keys, no spelling is suggested: each search costs time. */
const SEARCHED = 200;

/** A key that the user has just typed is refused if it looks misspelt. One in a file is only listed. */
export function listUnread(out: Translation, type: "capacity" | "fair", typed: Set<string>): void {
  const other = type === "fair" ? "capacity" : "fair";
  const unread = out.properties.unread().filter(({ key }) => typed.has(key) || isScheduling(key));
  const known = [...out.properties.asked];
  const queues = new Set(
    known.flatMap((key) => /^yarn\.scheduler\.capacity\.(root.*)\.queues$/.exec(key)?.[1] ?? []),
  );
  for (const [index, source] of unread.entries()) {
    if (FOR_SCHEDULER[other].test(source.key)) {
      out.ignore(source, `is for the ${other} scheduler`);
      continue;
    }
    const slip = index < SEARCHED ? slipIn(source, known, queues) : undefined;
    if (slip && typed.has(source.key)) throw new InputError(slip, source);
    out.ignore(source, slip ?? "is not modelled");
  }
}

const isScheduling = (key: string) => SCHEDULING.test(key) && !PLUMBING.test(key);

function slipIn({ key }: Source, known: string[], queues: Set<string>): string | undefined {
  const [, queue] =
    /^(root.*)\.(?:capacity|maximum-capacity|user-limit-factor|state|queues)$/.exec(
      key.replace(CAPACITY, ""),
    ) ?? [];
  if (queue && !queues.has(queue) && !/template|accessible-node-labels/.test(queue)) {
    return `there is no queue ${queue}; ${suggest(queue, [...queues])}`;
  }
  const near = nearest(key, known, 2);
  if (near) return `unknown key; did you mean ${near}?`;
  return key.startsWith(`${FAIR}am.preemption.`) ? "there is no such queue" : undefined;
}
