/** `check` and `explain`, on a run that `sim` wrote. */
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { checkRun, explain, simulate } from "../../../services/api/index.ts";
import { readEvents } from "../../../services/checker/read-events.ts";
import { openRun, SNAPSHOT_FILE } from "../../../services/checker/saved-run.ts";
import { scratch, usurp } from "../../support/cli.ts";
import { checkerOf } from "../checker/log.ts";

const CAPACITY_XML = `<configuration>
  <property><name>yarn.scheduler.capacity.root.queues</name><value>a,b</value></property>
  <property><name>yarn.scheduler.capacity.root.a.capacity</name><value>50</value></property>
  <property><name>yarn.scheduler.capacity.root.b.capacity</name><value>50</value></property>
  <property><name>yarn.scheduler.capacity.root.a.user-limit-factor</name><value>2</value></property>
  <property><name>yarn.scheduler.capacity.root.b.user-limit-factor</name><value>0.5</value></property>
</configuration>`;

const forever = (count) => [{ count, duration: "forever" }];

const SCENARIO = {
  until: "2m",
  policy: "planned",
  preemption: { enabled: true },
  cluster: { nodes: "2x8GB" },
  defaults: { onPreempt: "ignore" },
  apps: [
    { name: "etl", queue: "a", tasks: forever(15) },
    { name: "shop", queue: "b", user: "alice", at: "30s", am: { unmanaged: true }, tasks: forever(8) },
    { name: "late", queue: "b", at: "1h" },
  ],
};

async function savedRun(changes = {}) {
  const folder = scratch({ "capacity-scheduler.xml": CAPACITY_XML });
  const out = join(folder, "run");
  const summary = await simulate({ scenario: { ...SCENARIO, ...changes }, hadoopConf: [folder], out });
  const log = join(out, "events.jsonl");
  const rewrite = (change) => writeFileSync(log, change(readFileSync(log, "utf8")));
  return { out, summary, log, rewrite };
}

describe("check", () => {
  test("gives the run's own summary again", async () => {
    const { out } = await savedRun();
    const { exitCode, stdout } = await usurp(["check", out, "--json"]);
    expect(exitCode).toBe(0);
    expect(JSON.parse(stdout)).toEqual(JSON.parse(readFileSync(join(out, "summary.json"), "utf8")));
  });

  test("exits 1 on a log that breaks a rule, whatever the old summary says", async () => {
    const { out, rewrite } = await savedRun();
    rewrite((text) => text.replace(/"deadline":(\d+)/, '"deadline":9$1'));
    const { exitCode, stdout } = await usurp(["check", out]);
    expect([exitCode, stdout]).toEqual([1, expect.stringMatching(/^FAIL.*kill-before-deadline/s)]);
  });

  test("exits 3 on a log that is torn in mid-line, with its figures so far", async () => {
    const { out, rewrite } = await savedRun();
    rewrite((text) => text.slice(0, text.indexOf('"to":"KILLED"')));
    const { exitCode, stdout } = await usurp(["check", out]);
    expect([exitCode, stdout]).toEqual([3, expect.stringMatching(/^UNKNOWN.*warned.*breaks off/s)]);
  });

  test("exits 2 on a folder that holds no run", async () => {
    const { exitCode, stderr } = await usurp(["check", scratch()]);
    expect([exitCode, stderr]).toEqual([
      2,
      expect.stringContaining("is not a run folder: it has no events.jsonl"),
    ]);
  });

  test.each([
    ["{oops", /events\.jsonl:3: this line is not an event \(it is not JSON\)/],
    ["null", /events\.jsonl:3: this line is not an event/],
    ['{"type":"ask","t":1,"actor":"rm1","life":1,"seq":"2"}', /events\.jsonl:3: .*\(seq: /],
    ['{"type":"fault","t":1,"actor":"runner","life":1,"seq":2,"do":"kill"}', /events\.jsonl:3: .*\(actors: /],
  ])("names the line that holds %s", async (line, message) => {
    const { out, rewrite } = await savedRun();
    rewrite((text) => text.split("\n").toSpliced(2, 0, line).join("\n"));
    await expect(checkRun(out)).rejects.toMatchObject({
      name: "InputError",
      message: expect.stringMatching(message),
    });
  });

  test("reads a log that an editor saved, and takes the log's own path for the run", async () => {
    const { log, summary, rewrite } = await savedRun();
    rewrite((text) => `\uFEFF${text.replaceAll("\n", "\r\n\r\n").trimEnd()}`);
    expect(await checkRun(log)).toEqual(summary);
  });

  test("resumes a rotated log from its snapshot", async () => {
    const { out, summary, rewrite } = await savedRun();
    const earlier = [...readEvents(out)].slice(0, 120);
    rewrite((text) => text.split("\n").slice(120).join("\n"));
    expect((await checkRun(out)).verdict).toBe("unknown");
    writeFileSync(join(out, SNAPSHOT_FILE), checkerOf((await openRun(out)).scenario, earlier).snapshot());
    expect(await checkRun(out)).toEqual(summary);
  });
});

describe("explain", () => {
  test("names the limit that held an app back, with its file and line, in a run that was moved", async () => {
    const moved = join(scratch(), "moved");
    cpSync((await savedRun()).out, moved, { recursive: true });
    const { exitCode, stdout } = await usurp(["explain", moved, "shop"]);
    expect(exitCode).toBe(0);
    expect(stdout).toMatch(
      /It waited 1m( \d+s)?: alice was at the user limit of 4 GB in root\.b \(\S*user-limit-factor 0\.5, capacity-scheduler\.xml line 6\)/,
    );
  });

  test("says for whom a container was killed, and why it", async () => {
    const { out } = await savedRun();
    const [killed] = (await explain(out, "etl")).taken;
    const { answer, history } = await explain(out, killed);
    expect(answer[0]).toMatch(
      /of etl \(1 GB on n\d\) was killed for shop in root\.b at \d+s, 15s after its notice/,
    );
    expect(answer[0]).toMatch(
      /root\.a was at 200% of its guarantee.*Its room went to shop.*of work was lost\.$/,
    );
    expect(history.map(({ text }) => text.split(" ")[0])).toEqual([
      "granted",
      "started",
      "warned",
      "KILLED",
      "exited",
      "its",
    ]);
  });

  test("finds a container that ended long before the log did", async () => {
    const apps = [
      { name: "etl", queue: "a", am: { unmanaged: true }, tasks: [{ count: 5000, duration: "1s" }] },
    ];
    const { out, summary } = await savedRun({ apps, until: "5m", cluster: { nodes: "4x100GB" } });
    const first = `${summary.jobs.etl.app.replace("application", "container")}_01_000001`;
    expect(summary.tasks.done).toBe(5000);
    expect((await explain(out, first)).answer[0]).toMatch(
      /never warned or preempted\. .*its process finished/,
    );
  });

  test("takes a queue by its name, and an app that was never submitted", async () => {
    const { out } = await savedRun();
    expect(await explain(out, "b")).toMatchObject({ id: "root.b", waits: [{ reason: "user-limit" }, {}] });
    expect((await explain(out, "late")).answer).toEqual([
      "late was never submitted: it was due at 1h, and the log ends at 2m.",
    ]);
  });

  test("exits 2 on a name that the run lacks, and suggests one", async () => {
    const { exitCode, stderr } = await usurp(["explain", (await savedRun()).out, "shpo"]);
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining("Did you mean shop?")]);
  });
});
