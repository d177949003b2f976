/** Quantities as people read them. The browser uses these too, so they import nothing. */

/** `1,234`. Intl would do it, but takes 20 ms to load. */
export function formatCount(count: number): string {
  return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** `3 containers`, `1 container`. */
export function formatCountOf(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

/** About three figures, with no trailing zero. */
export function formatNumber(value: number): string {
  const size = Math.abs(value);
  return size >= 100 ? formatCount(value) : String(Number(value.toFixed(size >= 10 ? 1 : 2)));
}

/** `512 MB`, `1.5 GB`, `18.8 TB`. */
export function formatMemory(mb: number): string {
  if (!Number.isFinite(mb)) return "no limit";
  if (mb !== 0 && Math.abs(mb) < 1024) return `${formatCount(mb)} MB`;
  if (Math.abs(mb) < 10_000 * 1024) return `${formatNumber(mb / 1024)} GB`;
  return `${formatNumber(mb / 1024 / 1024)} TB`;
}

/** `250ms`, `4.5s`, `2m 05s`, `3h 20m`. */
export function formatDuration(ms: number): string {
  if (!Number.isFinite(ms)) return "forever";
  if (ms < 0) return `-${formatDuration(-ms)}`;
  if (ms > 0 && ms < 999.5) return `${Math.round(ms)}ms`;
  if (ms < 59_950) return `${Number((ms / 1000).toFixed(1))}s`;
  const seconds = Math.round(ms / 1000);
  return seconds < 3600 ? sexagesimal(seconds, "m", "s") : sexagesimal(Math.round(seconds / 60), "h", "m");
}

/** A moment of a run, which keeps its seconds however late it is: `2h 06m 09s`. */
export function formatInstant(ms: number): string {
  const seconds = Math.round(ms / 1000);
  if (seconds < 3600 || seconds % 60 === 0) return formatDuration(ms);
  const two = (count: number) => String(Math.floor(count) % 60).padStart(2, "0");
  return `${Math.floor(seconds / 3600)}h ${two(seconds / 60)}m ${two(seconds)}s`;
}

function sexagesimal(count: number, large: string, small: string): string {
  const whole = `${Math.floor(count / 60)}${large}`;
  return count % 60 === 0 ? whole : `${whole} ${String(count % 60).padStart(2, "0")}${small}`;
}

/** Memory held over time: `750 GB·s`. The unit never changes, so that figures compare at a glance. */
export function formatWork(gbSeconds: number): string {
  return `${formatNumber(gbSeconds)} GB·s`;
}

/** `12.5%` for 0.125. */
export function formatPercent(fraction: number): string {
  return `${formatNumber(fraction * 100)}%`;
}
