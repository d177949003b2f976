/** An AM's verdict: its score, then each case, the failures first and laid open. */
import { formatCount, formatWork } from "../../../shared/format/units.ts";
import type { BreachView, CaseView, ConformanceView } from "../view.ts";
import { formatMoment } from "./format.ts";
import { Badge, Card, Header, Tile } from "./widgets.tsx";

const GROUPS = { fail: "Failed", warn: "Warnings", skipped: "Skipped", pass: "Passed" } as const;

export function ConformPage({ conformance }: { conformance: ConformanceView }) {
  const { verdict, command, counts, score, cases, fixed } = conformance;
  return (
    <main>
      <Header title="Conformance" verdict={verdict}>
        <code>{command.join(" ")}</code>
      </Header>
      <div class="tiles">
        <Tile label="Cases passed" value={`${counts.pass} of ${cases.length}`}>
          {counts.fail} failed, {counts.warn} warned, {counts.skipped} skipped
        </Tile>
        <Tile
          label="Notices honoured in time"
          value={`${formatCount(score.honoured)} of ${formatCount(score.notices)}`}
        />
        <Tile
          label="Work saved"
          value={score.savedGbSeconds === null ? "unknown" : formatWork(score.savedGbSeconds)}
        />
        <Tile label="Work lost" value={formatWork(score.lostGbSeconds)} />
        <Tile label="Held past the need" value={formatWork(score.heldGbSeconds)} />
      </div>
      {fixed.length > 0 && <Card title="Known failures that no longer fail">{fixed.join(", ")}</Card>}
      {Object.entries(GROUPS).map(([group, title]) => {
        const members = cases.filter((one) => one.verdict === group);
        return (
          members.length > 0 && (
            <Card key={group} title={title}>
              {members.map((one, index) => (
                <Case key={one.id} result={one} open={index === 0} />
              ))}
            </Card>
          )
        );
      })}
    </main>
  );
}

function Case({ result, open }: { result: CaseView; open: boolean }) {
  const { id, about, verdict, reason, known, breaches, output } = result;
  const line = (
    <>
      <Badge kind={verdict} />
      <code>{id}</code>
      <span>
        {about}
        {known && <small>A known failure.</small>}
        {reason && <small>Skipped: {reason}.</small>}
      </span>
    </>
  );
  if (breaches.length === 0) return <div class="case">{line}</div>;
  return (
    <details open={open}>
      <summary class="case">{line}</summary>
      {breaches.map((breach, index) => (
        <Breach key={index} breach={breach} />
      ))}
      <div class="breach">
        {output && <pre>{output}</pre>}
        <p class="muted">
          To repeat it, add <code>--case {id}</code>.
        </p>
      </div>
    </details>
  );
}

function Breach({ breach: { rule, name, level, text, message, fix, messages } }: { breach: BreachView }) {
  const wire = messages.map(({ t, kind, from, to, call, fate, body, error }) => {
    const what = `${call}${kind === "reply" ? " reply" : ""}${fate === "delivered" ? "" : ` (${fate})`}`;
    return `${formatMoment(t, 1)}  ${from} → ${to}  ${what}\n    ${error ?? JSON.stringify(body) ?? ""}`;
  });
  return (
    <div class="breach">
      <p>
        <strong>
          Rule {rule}, {name} ({level.toUpperCase()}).
        </strong>{" "}
        {text}
      </p>
      <p class={level === "must" ? "bad" : ""}>{message}</p>
      {wire.length > 0 && <pre>{wire.join("\n")}</pre>}
      <p>
        <strong>What to change.</strong> {fix}
      </p>
    </div>
  );
}
