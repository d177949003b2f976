import { useMemo, useState } from "preact/hooks";
import type { Timeline } from "../../view.ts";
import type { Frame, Range } from "../charts/time-plot.tsx";
import { useTheme } from "../theme.ts";

const NARROWEST_MS = 100;

/** The stretch of time that the charts show. Until it is zoomed, it follows a live run. */
export function useFrame(timeline: Timeline): Frame & { zoomed: boolean } {
  const theme = useTheme();
  const [chosen, zoom] = useState<Range | undefined>(undefined);
  return useMemo(() => {
    const whole: Range = [timeline.fromMs, Math.max(timeline.toMs, timeline.fromMs + 1000)];
    const range = chosen ? fitted(chosen, whole) : whole;
    const zoomed = range[1] - range[0] < whole[1] - whole[0];
    return { theme, range, marks: timeline.marks, zoom: (next) => zoom(next), zoomed };
  }, [theme, timeline, chosen]);
}

/** Slides the range back inside the run, and keeps its width if it can. */
function fitted([fromMs, toMs]: Range, whole: Range): Range {
  const widthMs = Math.min(Math.max(toMs - fromMs, NARROWEST_MS), whole[1] - whole[0]);
  const startMs = Math.min(Math.max(fromMs, whole[0]), whole[1] - widthMs);
  return [startMs, startMs + widthMs];
}

export function scaled([fromMs, toMs]: Range, factor: number): Range {
  const growthMs = ((toMs - fromMs) * (factor - 1)) / 2;
  return [fromMs - growthMs, toMs + growthMs];
}

export function shifted([fromMs, toMs]: Range, fraction: number): Range {
  return [fromMs + (toMs - fromMs) * fraction, toMs + (toMs - fromMs) * fraction];
}

/** An episode, with some of what came before and after it. */
export function around(fromMs: number, toMs = fromMs): Range {
  const marginMs = Math.max(toMs - fromMs, 15_000);
  return [fromMs - marginMs, toMs + marginMs];
}
