/** Runs a plan on Hadoop's own ResourceManager, through the Java driver beside this file. */
import { existsSync } from "node:fs";
import { copyFile, mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { hostname } from "node:os";
import { delimiter, join } from "node:path";
import { execa } from "execa";
import type { AppSpec, NodeSpec } from "../../shared/scenario/model.ts";
import type { JobOutcome } from "./outcome.ts";
import { temporaryFolder } from "./temporary-folder.ts";

/** Hadoop's releases that the driver runs, and the part of `install.sh` that has each one's jars. */
const JARS = { "3.4": "rm", "2.7": "rm-2.7" };
export type Release = keyof typeof JARS;

export interface Plan {
  /** 3.4 unless given. */
  release?: Release | undefined;
  seed: number;
  untilMs: number;
  nodes: NodeSpec[];
  apps: AppSpec[];
  /** Runs to its end before time zero. */
  warmUp?: AppSpec | undefined;
  /** How far time zero lies between two rounds of the capacity scheduler's preemption monitor, from 0 to 1. */
  phase?: number | undefined;
  /** Saves the REST replies under `rest/` at the end. */
  rest?: boolean;
  /** Ends the run, with the exit code `LAGGED`, if the machine keeps the driver waiting this long. */
  giveUpAtLagMs?: number;
}

export interface RealRun {
  jobs: Record<string, JobOutcome>;
  /** How late the driver ever was with a heartbeat or a task's end. */
  maxLagMs: number;
}

export const LAGGED = 75;

const DRIVER = join(import.meta.dirname, "driver");
const QUEUES_FILE = "capacity-scheduler.xml";

async function build(release: Release): Promise<string> {
  const { stdout: jars } = await execa(join(import.meta.dirname, "../hadoop/install.sh"), [JARS[release]]);
  const classes = temporaryFolder();
  const shared = (await readdir(DRIVER)).filter((name) => name.endsWith(".java"));
  const sources = [...shared, join(release, "Release.java")];
  const classpath = [classes, DRIVER, join(jars, "*")].join(delimiter);
  await execa("javac", ["-proc:none", "-cp", classpath, "-d", classes, ...sources], { cwd: DRIVER });
  return classpath;
}

const loopbackAddress = (index: number) => `127.1.${index >> 8}.${index & 255}`;

const built: Partial<Record<Release, Promise<string>>> = {};

/** `folder/conf` holds the Hadoop files. The log is left in `folder/resourcemanager.log`. */
export async function runOnHadoop(folder: string, plan: Plan): Promise<RealRun> {
  const { release = "3.4" } = plan;
  built[release] ??= build(release);
  const nodes = plan.nodes.map((node, index) => ({ ...node, ip: loopbackAddress(index) }));
  // Java resolves names from this file alone, so that nothing can reach beyond loopback.
  const hosts = [`127.0.0.1 localhost ${hostname()}`, ...nodes.map(({ ip, name }) => `${ip} ${name}`)];
  await writeFile(join(folder, "hosts"), hosts.join("\n"));
  await writeFile(join(folder, "plan.json"), JSON.stringify({ rest: false, ...plan, nodes }));
  // Hadoop finds this file on the class path, where it must not find the rest of a stranger's folder.
  const visible = join(folder, "classpath");
  await mkdir(visible, { recursive: true });
  const queues = join(folder, "conf", QUEUES_FILE);
  if (existsSync(queues)) await copyFile(queues, join(visible, QUEUES_FILE));
  const classpath = [visible, await built[release]].join(delimiter);
  const options = [
    "--add-opens=java.base/java.lang=ALL-UNNAMED",
    "-Djdk.net.hosts.file=hosts",
    "-Dsun.net.inetaddr.ttl=-1",
    "-Djava.io.tmpdir=.",
    "-Dlog.level=INFO",
    "-XX:+UseSerialGC",
    "-XX:TieredStopAtLevel=1",
    "-Xmx300m",
  ];
  await execa("java", [...options, "-cp", classpath, "Driver", folder], { cwd: folder });
  return JSON.parse(await readFile(join(folder, "result.json"), "utf8"));
}
