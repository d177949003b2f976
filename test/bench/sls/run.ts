/** Runs Hadoop's own Scheduler Load Simulator, on loopback alone. It needs Java and Maven. */
import { readFile, writeFile } from "node:fs/promises";
import { hostname } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { execa, type ResultPromise } from "execa";
import { temporaryFolder } from "../../fidelity/temporary-folder.ts";

/** `granted` and `ended` count containers so far; `lagMs` is the worst since the last sample. */
export interface Sample {
  atMs: number;
  granted: number;
  ended: number;
  lagMs: number;
}

export interface SlsPlan {
  /** A file of jobs in SLS's own format, not compressed. */
  trace: string;
  /** A file of nodes in SLS's own format. */
  nodes: string;
  /** It ends sooner if every job does. Times count from when SLS has registered its nodes and read its jobs. */
  untilMs: number;
  /** Ends the run as soon as it is true of the samples so far. */
  isEnough?: (samples: Sample[]) => boolean;
  logLevel?: "INFO" | "WARN" | "ERROR";
  javaOptions?: string[];
}

export interface SlsRun {
  nodes: number;
  /** Four a second. */
  samples: Sample[];
  apps: {
    id: string;
    /** The trace's `job.id`. */
    job: string | null;
    queue: string;
    state: string;
    submitMs: number;
    finishMs?: number;
    preempted: number;
  }[];
}

const TOLD_CHARACTERS = 3000;
const FRUGAL = ["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xmx1g"];

async function build(): Promise<string> {
  const here = import.meta.dirname;
  const { stdout: jars } = await execa(join(here, "../../hadoop/install.sh"), ["sls"]);
  const classes = temporaryFolder();
  const classpath = [classes, join(jars, "*")].join(delimiter);
  await execa("javac", [
    "-proc:none",
    "-cp",
    classpath,
    "-sourcepath",
    here,
    "-d",
    classes,
    join(here, "Watch.java"),
  ]);
  return classpath;
}

/** Of a process that prints a sample on each line, and ends on any input. */
export async function samplesOf(child: ResultPromise, isEnough?: SlsPlan["isEnough"]): Promise<Sample[]> {
  const samples: Sample[] = [];
  for await (const line of child) {
    if (child.stdin.writableEnded) continue;
    samples.push(JSON.parse(line));
    if (isEnough?.(samples)) child.stdin.end("\n");
  }
  return samples;
}

let built: Promise<string> | undefined;

/**
 * `folder/conf` holds the Hadoop files, with any `yarn.sls.` keys in yarn-site.xml. The log is left in
 * `folder/resourcemanager.log`.
 */
export async function runSls(folder: string, plan: SlsPlan): Promise<SlsRun> {
  built ??= build();
  const { trace, nodes, untilMs, logLevel = "INFO", javaOptions = FRUGAL } = plan;
  // Java resolves names from this file alone, so that no node's name is looked up beyond this machine.
  await writeFile(join(folder, "hosts"), `127.0.0.1 localhost ${hostname()}\n`);
  const options = [
    "--add-opens=java.base/java.lang=ALL-UNNAMED",
    "-Djdk.net.hosts.file=hosts",
    "-Djava.io.tmpdir=.",
    "-Xlog:disable",
    `-Dlog4j.configuration=${new URL("../../fidelity/driver/log4j.properties", import.meta.url)}`,
    `-Dlog.level=${logLevel}`,
    ...javaOptions,
  ];
  const classpath = ["conf", await built].join(delimiter);
  const main = ["Watch", resolve(trace), resolve(nodes), String(untilMs)];
  const child = execa("java", [...options, "-cp", classpath, ...main], {
    cwd: folder,
    buffer: { stdout: false },
  });
  const samples = await samplesOf(child, plan.isEnough).catch(async ({ exitCode, stderr }) => {
    const log = await readFile(join(folder, "resourcemanager.log"), "utf8").catch(() => "");
    throw new Error(
      `SLS ended with status ${exitCode}\n${stderr.slice(-TOLD_CHARACTERS)}\n${log.slice(-TOLD_CHARACTERS)}`,
    );
  });
  return { samples, ...JSON.parse(await readFile(join(folder, "result.json"), "utf8")) };
}
