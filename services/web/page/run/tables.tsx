import { formatCount, formatDuration, formatMemory, formatWork } from "../../../../shared/format/units.ts";
import type { JobFigures, PreemptionFigures, QueueFigures, Transfer } from "../../../checker/summary.ts";
import type { ContainerSpan, RunView, Timeline } from "../../view.ts";
import { formatMoment } from "../format.ts";
import { type Column, figures, SearchableTable, Table } from "../table.tsx";
import { Badge, Card, Key } from "../widgets.tsx";
import { endingOf } from "./endings.ts";
import { type QueueColors, queueColors } from "./queue-colors.ts";

const queueCell = (colorOf: QueueColors, path: string | undefined) =>
  path ? <Key color={colorOf(path)}>{path}</Key> : <span class="muted">no queue</span>;

function losses<Row extends { preemption: PreemptionFigures }>(): Column<Row>[] {
  return [
    figures("Yielded", (row) => row.preemption.yielded, formatCount),
    figures("Killed", (row) => row.preemption.killed, formatCount),
    figures("Saved", (row) => row.preemption.savedGbSeconds, formatWork),
    figures("Lost", (row) => row.preemption.lostGbSeconds, formatWork),
  ];
}

export function Transfers({ run: { summary, timeline } }: { run: RunView }) {
  if (summary.transfers.length === 0) return null;
  const colorOf = queueColors(timeline);
  const columns: Column<Transfer>[] = [
    { heading: "From", cell: ({ from }) => queueCell(colorOf, from) },
    { heading: "To", cell: ({ to }) => queueCell(colorOf, to) },
    figures("Memory", (transfer) => transfer.memoryMb, formatMemory),
    figures("Yielded", (transfer) => transfer.yielded, formatCount),
    figures("Killed", (transfer) => transfer.killed, formatCount),
  ];
  return (
    <Card title="Who lost what to whom">
      <Table columns={columns} rows={summary.transfers} />
    </Card>
  );
}

export function Queues({ run: { summary, timeline } }: { run: RunView }) {
  const colorOf = queueColors(timeline);
  const rows = Object.entries(summary.queues).flatMap(([path, queue]) =>
    queue.leaf ? { path, ...queue } : [],
  );
  const columns: Column<QueueFigures & { path: string }>[] = [
    { heading: "Queue", cell: ({ path }) => queueCell(colorOf, path) },
    figures("Guarantee", (queue) => queue.guaranteeMb, formatMemory),
    figures("Short for", (queue) => queue.starvedMs, formatDuration),
    figures("At a stretch", (queue) => queue.longestStarvedMs, formatDuration),
    figures("Wait p50", (queue) => queue.waitMs.p50, formatDuration),
    figures("Wait p95", (queue) => queue.waitMs.p95, formatDuration),
    ...losses(),
  ];
  return (
    <SearchableTable title="Queues" prompt="Find a queue" words={({ path }) => path} {...{ columns, rows }} />
  );
}

type NamedJob = JobFigures & { name: string };

const stateOf = ({ state, finalStatus }: JobFigures) =>
  state === "NEW" ? "not submitted" : (state === "FINISHED" ? finalStatus : state).toLowerCase();

const timeOf = ({ submittedMs, endedMs }: JobFigures, { toMs }: Timeline) =>
  (endedMs ?? toMs) - (submittedMs ?? toMs);

export function Apps({ run: { summary, timeline } }: { run: RunView }) {
  const colorOf = queueColors(timeline);
  const rows = Object.entries(summary.jobs).map(([name, job]) => ({ name, ...job }));
  const words = (job: NamedJob) => `${job.name} ${job.app ?? ""} ${job.queue} ${job.user} ${stateOf(job)}`;
  const columns: Column<NamedJob>[] = [
    {
      heading: "App",
      cell: ({ name, app, why }) => [
        <span key="name" title={app}>
          {name}
        </span>,
        why && <small key="why">{why}</small>,
      ],
    },
    { heading: "Queue", cell: ({ queue }) => queueCell(colorOf, queue) },
    { heading: "State", cell: (job) => <Badge kind={stateOf(job)} /> },
    {
      heading: "Tasks",
      value: ({ tasks }) => tasks.total,
      cell: ({ tasks }) => `${formatCount(tasks.done)} of ${formatCount(tasks.total)}`,
    },
    figures("Time", (job) => timeOf(job, timeline), formatDuration),
    ...losses(),
  ];
  return <SearchableTable title="Apps" prompt="Find an app" {...{ words, columns, rows }} />;
}

interface WarnedProps {
  timeline: Timeline;
  warned: readonly ContainerSpan[];
  onOpen(span: ContainerSpan): void;
}

export function WarnedContainers({ timeline, warned, onOpen }: WarnedProps) {
  if (warned.length === 0) return null;
  const { apps, nodes } = timeline;
  const wantedFor = (span: ContainerSpan) => span.warned?.notices.at(-1)?.for;
  const words = (span: ContainerSpan) =>
    `${span.id} ${apps[span.app]?.name} ${nodes[span.node]?.name} ${wantedFor(span) ?? ""} ${endingOf(span)}`;
  const colorOf = queueColors(timeline);
  const columns: Column<ContainerSpan>[] = [
    {
      heading: "Container",
      cell: (span) => (
        <button type="button" class="link id" onClick={() => onOpen(span)}>
          {span.id}
        </button>
      ),
    },
    { heading: "App", cell: ({ app }) => apps[app]?.name },
    { heading: "Node", cell: ({ node }) => nodes[node]?.name },
    { heading: "Wanted for", cell: (span) => queueCell(colorOf, wantedFor(span)) },
    { heading: "Outcome", cell: (span) => <Badge kind={endingOf(span)} /> },
    figures("Memory", ({ mb }) => mb, formatMemory),
    figures("Warned at", (span) => span.warned?.notices.at(-1)?.fromMs ?? 0, formatMoment),
  ];
  return (
    <SearchableTable
      title="Warned containers"
      prompt="Find a container"
      {...{ words, columns }}
      rows={warned}
    />
  );
}
