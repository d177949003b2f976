/** Durations and sizes as people write them. */

const MS_IN = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000, ms: 1 };
const MB_IN = { t: 2 ** 20, g: 1024, m: 1 };
const DURATION_PART =
  /(\d+(?:\.\d*)?(?:e-?\d+)?|\.\d+) *(ms|s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?) */gy;

/** A number, or text that spells one, such as `0.50` or `1e3`. */
export function parseNumber(value: unknown): number | undefined {
  if (typeof value === "number") return value;
  return typeof value === "string" && value.trim() && Number.isFinite(Number(value))
    ? Number(value)
    : undefined;
}

/** Reads `500ms`, `1.5h`, `1m30s` or `2 minutes`. A bare number could mean either unit, so only 0 is one. */
export function parseDuration(value: unknown): number | undefined {
  if (parseNumber(value) === 0) return 0;
  if (typeof value !== "string") return undefined;
  const text = value.trim().toLowerCase();
  let [totalMs, length] = [0, 0];
  for (const [part, amount, unit = ""] of text.matchAll(DURATION_PART)) {
    const exactMs = Number(amount) * MS_IN[(unit === "ms" ? unit : unit[0]) as keyof typeof MS_IN];
    totalMs += unit === "ms" ? exactMs : Math.round(exactMs * 1000) / 1000;
    length += part.length;
  }
  return length > 0 && length === text.length && totalMs <= Number.MAX_SAFE_INTEGER ? totalMs : undefined;
}

/** Reads `512MB`, `1.5GB` or `2g`. A bare number is MB, as everywhere in YARN. */
export function parseMemory(value: unknown): number | undefined {
  if (typeof value !== "string" && typeof value !== "number") return undefined;
  const match = /^(\d+(?:\.\d*)?) *(?:([mgt])(?:i?b)?)?$/.exec(
    String(parseNumber(value) ?? value)
      .trim()
      .toLowerCase(),
  );
  if (!match || (!match[2] && !Number.isInteger(Number(match[1])))) return undefined;
  const mb = Math.round(Number(match[1]) * MB_IN[(match[2] ?? "m") as keyof typeof MB_IN]);
  return mb < 2 ** 40 ? mb : undefined;
}

/** Exact: parsing the result gives `ms` back. */
export function formatDuration(ms: number): string {
  if (ms === Infinity) return "never";
  const [unit, size] = Object.entries(MS_IN).find(([, size]) => ms % size === 0) ?? ["ms", 1];
  return ms === 0 ? "0s" : `${ms / size}${unit}`;
}

/** Exact, like `formatDuration`. */
export function formatMemory(mb: number): string {
  if (mb === Infinity) return "unlimited";
  return mb % 1024 === 0 ? `${mb / 1024}GB` : `${mb}MB`;
}
