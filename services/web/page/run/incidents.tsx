import { formatCount } from "../../../../shared/format/units.ts";
import type { Remark } from "../../../checker/summary.ts";
import type { RunView } from "../../view.ts";
import { formatMoment } from "../format.ts";
import { Badge, Card, type Column, Table } from "../widgets.tsx";

interface Incident {
  kind: string;
  t?: number;
  rule?: string;
  text: string;
}

/** The gravest first. */
function incidentsOf({ summary, timeline }: RunView): Incident[] {
  const remark = (kind: string) => (one: Remark) => ({ kind, t: one.t, rule: one.rule, text: one.message });
  return [
    ...summary.violations.map(remark("violation")),
    ...summary.expectations.unmet.map(({ message }) => ({ kind: "unmet", text: message })),
    ...summary.missing.map((text) => ({ kind: "incomplete", text })),
    ...timeline.marks,
    ...summary.findings.map(remark("finding")),
    ...summary.unfired.map((text) => ({ kind: "unfired", text })),
  ];
}

export function Incidents({ run, onVisit }: { run: RunView; onVisit(t: number): void }) {
  const rows = incidentsOf(run);
  if (rows.length === 0) return null;
  const totals = Object.entries(run.summary.counts).flatMap(([rule, count]) =>
    count > 0 ? `${formatCount(count)} ${rule}` : [],
  );
  const columns: Column<Incident>[] = [
    { heading: "Kind", cell: ({ kind }) => <Badge kind={kind} /> },
    {
      heading: "When",
      cell: ({ t }) =>
        t !== undefined && (
          <button type="button" class="link" onClick={() => onVisit(t)}>
            {formatMoment(t)}
          </button>
        ),
    },
    {
      heading: "What",
      cell: ({ rule, text }) => (
        <span class="prose">
          {rule && <strong>{rule}: </strong>}
          {text}
        </span>
      ),
    },
  ];
  return (
    <Card title="Faults, findings and violations" tools={<span class="muted">{totals.join(", ")}</span>}>
      <Table columns={columns} rows={rows} />
    </Card>
  );
}
