import type { Timeline } from "../../view.ts";
import { seriesColor } from "../theme.ts";

export type QueueColors = (path: string) => string;

/** A leaf has one colour throughout the page. */
export function queueColors({ samples }: Timeline): QueueColors {
  const colors = new Map(samples.queues.map(({ path }, index) => [path, seriesColor(index)]));
  return (path) => colors.get(path) ?? "muted";
}
