/** Hadoop's and Spark's own programs, unmodified, kept small and off the network. */
import { readdirSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { onTestFinished } from "vitest";
import { packagePath } from "../../shared/package-path.ts";
import { scratch } from "../support/cli.ts";

const installed = await execa(packagePath("test/hadoop/install.sh"), ["hadoop", "spark"]);
const [hadoopFolder, sparkFolder] = installed.stdout.split("\n");
const sparkHome = join(sparkFolder, "pyspark");

export const HADOOP_JARS = `${hadoopFolder}/*`;

/** For usurp, which hands it on to containers, and for clients alike. */
export function javaEnvironment() {
  const home = scratch({ hosts: `127.0.0.1 localhost ${hostname()}\n` });
  const options = [
    `-Djdk.net.hosts.file=${home}/hosts`,
    `-Duser.home=${home}`,
    "-XX:TieredStopAtLevel=1",
    "-XX:+UseSerialGC",
  ];
  return {
    NO_COLOR: "1",
    JAVA_TOOL_OPTIONS: options.join(" "),
    HADOOP_CLASSPATH: HADOOP_JARS,
    SPARK_HOME: sparkHome,
    SPARK_LOCAL_IP: "127.0.0.1",
  };
}

/** Through a shell, so that the class path takes HADOOP_CONF_DIR from whoever runs it. */
export function java(mainClass: string, args: string[], classes = "") {
  const line = `exec java -Xmx256m -cp "$HADOOP_CONF_DIR:$HADOOP_CLASSPATH${classes && `:${classes}`}" "$@"`;
  return ["sh", "-c", line, "java", mainClass, ...args];
}

export function yarn(tool: "Application" | "Node" | "Queue", ...args: string[]) {
  const subcommand = tool === "Application" ? ["application"] : [];
  return java(`org.apache.hadoop.yarn.client.cli.${tool}CLI`, [...subcommand, ...args]);
}

export function distributedShell(containers: number, command: string, ...more: string[]) {
  const jar = readdirSync(hadoopFolder).find((name) => name.includes("distributedshell"));
  return java("org.apache.hadoop.yarn.applications.distributedshell.Client", [
    ...["-jar", join(hadoopFolder, jar), "-master_memory", "256", "-container_memory", "256"],
    ...["-num_containers", String(containers), "-shell_command", command, ...more],
  ]);
}

export const waitFor = (file: string) => `until test -e ${file}; do sleep 0.2; done`;

/** Compiles the example from the docs. */
export async function politeClient(tasks: number, command: string) {
  const classes = scratch();
  const sources = ["PoliteAm", "PoliteClient"].map((name) =>
    packagePath(`docs/examples/hadoop/${name}.java`),
  );
  await execa("javac", ["-proc:none", "-d", classes, "-cp", HADOOP_JARS, ...sources]);
  return java("PoliteClient", [String(tasks), command], classes);
}

/**
 * The pi example that comes with pyspark. Each container fits in 1 GB. Its tasks cannot end before `gate`
 * exists, so that no test races against them.
 */
export function sparkPi(mode: "client" | "cluster", gate: string) {
  const python = join(scratch(), "python");
  writeFileSync(python, `#!/bin/sh\n${waitFor(gate)}\nexec python3 "$@"\n`, { mode: 0o755 });
  const settings = {
    "spark.pyspark.python": python,
    "spark.pyspark.driver.python": "python3",
    "spark.yarn.jars": `local:${sparkHome}/jars/*`,
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.driver.memory": "600m",
    "spark.executor.memory": "600m",
    "spark.executor.instances": 2,
    "spark.ui.enabled": false,
    "spark.yarn.appMasterEnv.SPARK_LOCAL_IP": "127.0.0.1",
    "spark.executorEnv.SPARK_LOCAL_IP": "127.0.0.1",
    "spark.yarn.scheduler.heartbeat.interval-ms": "500ms",
  };
  return [
    ...[join(sparkHome, "bin/spark-submit"), "--master", "yarn", "--deploy-mode", mode, "--name", "PythonPi"],
    ...Object.entries(settings).flatMap(([key, value]) => ["--conf", `${key}=${value}`]),
    ...[join(sparkHome, "examples/src/main/python/pi.py"), "20"],
  ];
}

/** A failing exit does not throw. `all` has both outputs. */
export function start([program, ...args]: string[], env) {
  const child = execa(program, args, { env, reject: false, all: true, cwd: scratch() });
  onTestFinished(async () => {
    child.kill();
    await child;
  });
  return child;
}
