import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { loadScenario } from "../../../../shared/scenario/load.ts";
import { logWriter, sampleLog } from "../samples.ts";
import { files, refusal, traced } from "../support.ts";

const shapeOf = ({ tasks }) =>
  tasks.map(({ memory, durationMs, after, atMs }) => [memory / 1024, durationMs / 1000, after, atMs]);

test.each([
  ["3.4", false],
  ["2.7", true],
])("a log of Hadoop %s gives the work, without waits or lost runs", async (_, isOld) => {
  const { apps, nodes } = await traced(sampleLog(isOld).text());
  expect(nodes).toEqual([{ name: "h1", memory: 16_384, vcores: 2, rack: "/r1", label: "" }]);
  expect(apps).toMatchObject([
    {
      name: "job, número 1",
      user: "ann",
      queue: "root.a",
      atMs: 0,
      am: { memory: 1024, unmanaged: false },
      recorded: { startMs: 0, endMs: 90_000, preempted: 1 },
    },
  ]);
  expect(shapeOf(apps[0])).toEqual([
    [2, 20, undefined, undefined],
    [2, 20, undefined, undefined],
    [4, 17, "stage1", undefined],
  ]);
  expect(apps[0].tasks.map(({ prefer }) => prefer)).toEqual([["h1"], ["h1"], undefined]);
});

test("the monitor's rounds fall among the apps as they really did", async () => {
  const startsAt = async (text, interval = "3s") => {
    const [{ atMs, recorded }] = (await traced(text, { set: { "preemption.interval": interval } })).apps;
    expect([recorded.startMs, recorded.endMs]).toEqual([atMs, atMs + 90_000]);
    return atMs;
  };
  const log = sampleLog();
  expect(await startsAt(log.text().replace("container preempted", ""), "7s")).toBe(0);
  // The app comes at 10 s, and loses a task at 40 s.
  expect(await startsAt(log.text(), "7s")).toBe(5000);
  log.say(2.7, "Starting SchedulingMonitor=SchedulingMonitor (ProportionalCapacityPreemptionPolicy)");
  expect(await startsAt(log.text())).toBe(1300);
  expect(await startsAt(log.text(), "5s")).toBe(2300);
  expect((await traced(log.text(), { set: { "scheduler.type": "fair" } })).apps[0].atMs).toBe(0);
});

test("a stage that was never local to a host prefers only the rack", async () => {
  const { apps } = await traced(sampleLog().text().replace("NODE_LOCAL", "OFF_SWITCH"));
  expect(apps[0].tasks.map(({ prefer }) => prefer)).toEqual([undefined, ["/r1"], undefined]);
});

test("a late grant was a late ask if there was room, and a wait if there was none", async () => {
  const startOfSecond = async (rivalGb) => {
    const log = logWriter();
    const [rival, app] = [log.app(1, 0), log.app(2, 0, "b")];
    rival.start(0, 61);
    rival.container(rivalGb, 1, 59);
    app.start(0, 100);
    app.container(1, 1, 99);
    app.container(2, 60, 99);
    return (await traced(log.text())).apps[1].tasks[1].atMs;
  };
  expect(await startOfSecond(1)).toBe(60_000);
  expect(await startOfSecond(12)).toBeUndefined();
});

test("an app with only an AM runs as long as it did", async () => {
  const log = logWriter();
  log.app(1, 0).start(5, 65);
  expect((await traced(log.text())).apps).toMatchObject([
    { am: { unmanaged: true }, tasks: [{ count: 1, durationMs: 60_000 }] },
  ]);
});

test("rotated and gzipped pieces are read in order, from a file or its folder", async () => {
  const log = sampleLog();
  const path = files({
    "logs/rm.log": log.text(70),
    "logs/rm.log.1": log.text(35, 70).replaceAll("\n", "\r\n"),
    "logs/rm.log.2.gz": gzipSync(log.text(0, 35)),
    "logs/notes.txt": "not a log",
  });
  const { apps } = await traced(log.text());
  for (const trace of [path("logs/rm.log"), path("logs")])
    expect((await loadScenario({ trace })).apps).toEqual(apps);
});

test("a log that starts or ends inside an app says what is left out", async () => {
  const late = await traced(`ioned from a cut line\n${sampleLog().text(45)}`);
  expect(shapeOf(late.apps[0]).map(([gb, seconds]) => [gb, seconds])).toEqual([
    [2, 20],
    [4, 17],
  ]);
  expect(late.notes.join("\n")).toMatch(
    /2 containers left out for starting before.*\n.*application_1700_0001\) started before the log/,
  );

  const log = sampleLog();
  log.say(70.5, "Resolved h1 to /r1");
  const early = await traced(log.text(0, 71));
  expect(shapeOf(early.apps[0]).map(([, seconds]) => seconds)).toEqual([20, 10]);
  expect(early.apps[0].recorded).toBeUndefined();
  expect(early.notes.join()).toMatch(/still ran when the log ends/);
});

test("under Hadoop 3's fair scheduler, sizes come from the audit lines or are missed aloud", async () => {
  const text = sampleLog().text();
  const audit = "USER=ann\tOPERATION=AM Allocated Container\tCONTAINERID=$1\tRESOURCE=$2\tQUEUENAME=root.a";
  const assigned = /Assigned container (\S+) of capacity (<.*?>).*/g;
  expect(shapeOf((await traced(text.replace(assigned, audit))).apps[0])).toEqual(
    shapeOf((await traced(text)).apps[0]),
  );
  expect(await refusal(traced(text.replace(assigned, "")))).toMatch(
    /5 containers left out for having no size/,
  );
});

test("other layouts, and the end of summer time, change nothing", async () => {
  const text = sampleLog().text();
  const { apps } = await traced(text);
  const ambari = text.replace(/INFO \S+/g, "INFO  rmapp.Some (Some.java:handle(490)) -");
  const shifted = text.replaceAll(" 00:00:", " 02:59:").replaceAll(" 00:01:", " 02:00:");
  for (const variant of [ambari, shifted]) expect((await traced(variant)).apps).toEqual(apps);
});
