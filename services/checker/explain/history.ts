import { formatDuration, formatInstant } from "../../../shared/format/units.ts";
import type { ContainerAccount, Warning } from "../books/accounts.ts";
import { describeExit } from "./exits.ts";

export interface Moment {
  t: number;
  text: string;
}

/** A moment that may not have come. */
type Maybe = [t: number | undefined, text: string];

export function historyOf(container: ContainerAccount): Moment[] {
  const { node, started, gone, ending, fate, resumedMs, savedMs } = container;
  const task = started?.task === undefined ? "" : ` task ${started.task}`;
  const resumed = resumedMs > 0 ? `, from a checkpoint at ${formatDuration(resumedMs)}` : "";
  const progress = gone?.progressMs === undefined ? "" : `, ${formatDuration(gone.progressMs)} into its task`;
  const exited = gone?.state === "refused" ? "killed before it ran" : `exited with ${gone?.exit}${progress}`;
  const moments: Maybe[] = [
    [container.grantedMs, `granted on ${node.name}, ${formatDuration(container.waitedMs)} after the ask`],
    [started?.t, `started${task}${resumed}`],
    ...(fate?.warnings ?? []).flatMap(warningMoments),
    [container.lastSaveMs, `saved ${formatDuration(savedMs)} of progress`],
    [ending && container.endedMs, ending ? `${ending.state} at the RM: ${describeExit(ending)}` : ""],
    [gone?.t, `${exited}, on the NM`],
    [fate?.heir?.t, `its room went to ${fate?.heir?.name} in ${fate?.heir?.queue}`],
  ];
  return moments.flatMap(([t, text]) => (t === undefined ? [] : { t, text })).sort((a, b) => a.t - b.t);
}

function warningMoments(warning: Warning): Maybe[] {
  const { notice, cancelledMs, reassigned } = warning;
  const verb = notice.type === "observed" ? "would have been warned" : "warned";
  const terms = `${notice.reason}, ${notice.contract}, deadline ${formatInstant(notice.deadline)}`;
  return [
    [notice.t, `${verb}${notice.for ? ` for ${notice.for}` : ""} (${terms})`],
    [reassigned?.t, `the notice passed to ${reassigned?.name} in ${warning.for}`],
    [cancelledMs, "the notice was cancelled"],
  ];
}
