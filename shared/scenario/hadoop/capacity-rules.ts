/** The reasons for which Hadoop 3.4 refuses a tree of capacity queues. */
import { InputError } from "../input-error.ts";
import type { Source } from "../model.ts";
import { type Capacity, NO_CAPACITY } from "./capacity-values.ts";
import { CAPACITY } from "./keys.ts";

export interface Found<T> {
  value: T;
  source: Source;
}

/** What the rules need to know of a queue. */
export interface Declared {
  path: string;
  /** Where its parent lists it. */
  source: Source;
  /** By label. */
  capacities: Map<string, Found<Capacity>>;
  maxima: Map<string, Found<Capacity>>;
  /** Inherited if not given, as is `stopped`. */
  labels: string[];
  stopped: boolean;
  allowsZeroSum: boolean;
}

/** In percent. */
const PRECISION = 0.05;

const capacityOf = (queue: Declared, label: string) => queue.capacities.get(label)?.value ?? NO_CAPACITY;
const forLabel = (label: string) => (label ? ` for the label ${label}` : "");

function modeOf(queues: Declared[], labels: string[]): Capacity["mode"] {
  const given = queues.flatMap((queue) => labels.flatMap((label) => queue.capacities.get(label) ?? []));
  const counted = given.filter(({ value }) => value.mode === "weight" || value.amount > 0);
  const [first] = counted;
  const odd = counted.find(({ value }) => value.mode === "mixed" || value.mode !== first?.value.mode);
  if (!odd) return first?.value.mode ?? "percent";
  const problem =
    odd.value.mode === "mixed"
      ? "this capacity mixes units"
      : `this capacity is ${odd.value.mode} but ${first?.source.key} is ${first?.value.mode}`;
  throw new InputError(
    `${problem}; use one kind, or set ${CAPACITY}legacy-queue-mode.enabled to false`,
    odd.source,
  );
}

/** Applies unless `legacy-queue-mode` is off. */
export function checkSiblings(parent: Declared, children: Declared[], labels: string[]): void {
  const isRoot = parent.path === "root";
  const childMode = modeOf(children, labels);
  const parentMode = isRoot ? "percent" : modeOf([parent], labels);
  for (const label of labels) {
    const culprit = children.findLast((child) => child.capacities.has(label));
    const refuse = (problem: string) =>
      new InputError(problem, culprit?.capacities.get(label)?.source ?? children[0]?.source);
    if (!isRoot && (childMode === "absolute") !== (parentMode === "absolute")) {
      throw refuse(`${parent.path} and its children must all have absolute capacities, or none of them`);
    }
    const sum = children.reduce((sofar, child) => sofar + capacityOf(child, label).amount, 0);
    const whole = isRoot ? 100 : capacityOf(parent, label).amount;
    const total = `the capacities under ${parent.path}${forLabel(label)} add up to ${+sum.toFixed(3)}`;
    if (childMode === "absolute" && !isRoot && whole > 0 && sum > whole) {
      throw refuse(`${total} MB, more than its own ${whole} MB`);
    }
    if (childMode !== "percent") continue;
    const isStrict = parentMode === "percent" && !parent.allowsZeroSum;
    const isFull = Math.abs(sum - 100) <= PRECISION;
    if (!isFull && (sum > PRECISION || (isStrict && whole > PRECISION))) {
      const parts = children.slice(0, 10).map((child) => `${child.path} ${capacityOf(child, label).amount}`);
      throw refuse(`${total} (${parts.join(", ")}); make them 100`);
    }
    if (isFull && isStrict && whole === 0) {
      throw refuse(`${total}, but its own is 0; give it a capacity, or set its allow-zero-capacity-sum`);
    }
  }
}

export function checkAbsoluteBounds(queue: Declared, parent: Declared | undefined): void {
  for (const [label, { value: max, source }] of queue.maxima) {
    if (max.mode !== "absolute" || max.amount === 0) continue;
    const min = capacityOf(queue, label);
    const above = parent?.maxima.get(label)?.value;
    if (min.mode === "absolute" && min.amount > max.amount) {
      throw new InputError(`must be at least the queue's capacity, ${min.amount} MB`, source);
    }
    if (above?.mode === "absolute" && above.amount > 0 && max.amount > above.amount) {
      throw new InputError(`must be at most the maximum of ${parent?.path}, ${above.amount} MB`, source);
    }
  }
}

export function checkLabels({ value: labels, source }: Found<string[]>, parent: Declared): void {
  const foreign = labels.filter((label) => !parent.labels.includes(label));
  if (foreign.length === 0 || parent.labels.includes("*")) return;
  throw new InputError(`${parent.path} cannot use ${foreign.join(", ")}, so its children cannot`, source);
}
