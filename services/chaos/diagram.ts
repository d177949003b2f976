/** A sequence diagram, in plain text, of the moments before a failure. */
import type { Event, MessageEvent, Stamp } from "../../shared/protocol/events.ts";
import { RM, RUNNER, roleOf } from "../../shared/protocol/ids.ts";

const MOST_LINES = 40;
const MOST_LANES = 7;
const LANE_WIDTH = 9;
const LONGEST_LABEL = 150;

/** What every beat carries, and what a reader can do without. */
const UNSHOWN = new Set([
  ...["t", "actor", "life", "seq", "type", "responseId", "progress", "availableResources", "numClusterNodes"],
  ...["containerToken", "nodeAddress", "rack", "resource", "capability", "work", "diagnostics", "priority"],
  ...["allocationRequestId", "vcores", "memory", "user", "label", "app", "relaxLocality", "overheadMs"],
  ...["containersToBeRemovedFromNM", "maximumResourceCapability"],
]);
const ROUTINE: Record<string, unknown> = { healthy: true, nodeAction: "NORMAL", am: false };

/** `container_e01_1700000000000_0002_01_000003` is `e1.c2.1.3`, and its attempt `am2.1`. */
function abbreviated(text: string): string {
  return text
    .replace(/container(?:_e0*(\d+))?_\d+_0*(\d+)_0*(\d+)_0*(\d+)/g, (_, epoch, ...numbers) => {
      return `${epoch ? `e${epoch}.` : ""}c${numbers.slice(0, 3).join(".")}`;
    })
    .replace(/appattempt_\d+_0*(\d+)_0*(\d+|\*)/g, "am$1.$2")
    .replace(/application_\d+_0*(\d+)/g, "#$1");
}

/** Empty if there is nothing to tell. */
function gist(value: unknown): string {
  if (Array.isArray(value)) return value.map(gist).filter(Boolean).join(", ");
  if (typeof value !== "object" || value === null) return String(value ?? "");
  const fields = Object.entries(value).filter(([key, inner]) => !UNSHOWN.has(key) && ROUTINE[key] !== inner);
  const told = fields.map(([key, inner]) => [key, gist(inner), typeof inner === "object"] as const);
  return told
    .filter(([, text]) => text)
    .map(([key, text, nested]) => (nested ? `${key}[${text}]` : `${key}=${text}`))
    .join(" ");
}

function labelOf(event: Event): string | undefined {
  if (event.type === "stored" || event.type === "start" || event.type === "end") return undefined;
  if (event.type !== "message") return `${event.type} ${gist(event)}`;
  const content = event.error ?? gist(event.body);
  if (!content && (event.call === "nodeHeartbeat" || event.call === "allocate")) return undefined;
  const fate = event.fate === "delivered" ? "" : ` (${event.fate})`;
  return `${event.call}${event.kind === "reply" ? " reply" : ""}${fate} ${content}`;
}

/** An RM records what was sent to whichever is active. */
const endsOf = (event: MessageEvent & Stamp) => [event.from, event.to === RM ? event.actor : event.to];
const actorsOf = (event: Event) => (event.type === "message" ? endsOf(event) : [event.actor]);

/** Keeps the last lines up to a time, however long the run. */
export class Diagram {
  readonly #untilMs: number;
  readonly #lines: { event: Event; label: string }[] = [];

  constructor(untilMs: number) {
    this.#untilMs = untilMs;
  }

  observe(event: Event): void {
    const label = event.t <= this.#untilMs && labelOf(event);
    if (!label) return;
    const isRepeat = event.type === "message" && this.#lines.slice(-6).some((line) => line.label === label);
    if (!isRepeat && this.#lines.push({ event, label }) > MOST_LINES) this.#lines.shift();
  }

  render(): string[] {
    const lines = [...this.#lines];
    const lanesOf = () => [...new Set(lines.flatMap(({ event }) => actorsOf(event)))];
    while (lanesOf().length > MOST_LANES) lines.shift();
    const lanes = lanesOf().sort((a, b) => rankOf(a) - rankOf(b) || (a < b ? -1 : 1));
    const heading = lanes.map((lane) => abbreviated(lane).padEnd(LANE_WIDTH)).join("");
    const rows = lines.map(({ event, label }) => {
      const time = `${(event.t / 1000).toFixed(3)}s`.padStart(10);
      return `${time}  ${draw(event, lanes)}  ${abbreviated(label).slice(0, LONGEST_LABEL)}`.trimEnd();
    });
    return [`${" ".repeat(12)}${heading}`.trimEnd(), ...rows];
  }
}

function rankOf(lane: string): number {
  return lane === RUNNER ? 0 : ["client", "am", "rm", "nm"].indexOf(roleOf(lane)) + 1;
}

function draw(event: Event, lanes: string[]): string {
  const width = (lanes.length - 1) * LANE_WIDTH + 1;
  const cells: string[] = Array.from({ length: width }, (_, x) => (x % LANE_WIDTH === 0 ? "│" : " "));
  const [from = 0, to = from] = actorsOf(event).map((actor) => lanes.indexOf(actor) * LANE_WIDTH);
  if (event.type !== "message") return cells.with(from, event.type === "fault" ? "!" : "*").join("");
  cells.fill("─", Math.min(from, to) + 1, Math.max(from, to));
  const head = to > from ? ">" : "<";
  return cells.with(to - Math.sign(to - from), event.fate === "dropped" ? "x" : head).join("");
}
