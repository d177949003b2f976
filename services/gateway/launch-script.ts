/** A Hadoop launch context as a command for our NM, with the meaning that YARN's launch script gives it. */
import { pathToFileURL } from "node:url";
import type { CommandWork } from "../../shared/protocol/work.ts";
import { javaError } from "./exceptions.ts";
import type { LaunchContext, LocalResource } from "./schema/records.ts";
import type { Site } from "./site.ts";
import type { Read } from "./wire/protobuf.ts";

type Context = Read<typeof LaunchContext>;
type Variable = Context["environment"][number];

/** YARN's admins set these for their NMs. Here they follow from whatever the user's shell has. */
const PROLOGUE = [
  'test -n "$JAVA_HOME" || export JAVA_HOME="$(dirname "$(dirname "$(readlink -f "$(command -v java)")")")"',
  ...["COMMON", "HDFS", "YARN", "MAPRED"].map(
    (part) => `test -n "$HADOOP_${part}_HOME" || export HADOOP_${part}_HOME="$HADOOP_HOME"`,
  ),
];

/** The first lets a Java 8 pass over the others. */
const ADD_OPENS = [
  "-XX:+IgnoreUnrecognizedVMOptions",
  "--add-opens=java.base/java.lang=ALL-UNNAMED",
  "--add-exports=java.base/sun.net.dns=ALL-UNNAMED",
  "--add-exports=java.base/sun.net.util=ALL-UNNAMED",
].join(" ");

const MARKERS = { "<LOG_DIR>": `\${LOG_DIRS}`, "<CPS>": ":", "<ADD_OPENS>": ADD_OPENS, "{{": "$", "}}": "" };

/** Clients count on the double quotes: they escape for one round of expansion within them. */
function quoted(text: string): string {
  const expand = (marker: string) => MARKERS[marker as keyof typeof MARKERS];
  return `"${text.replace(/<LOG_DIR>|<CPS>|<ADD_OPENS>|\{\{|\}\}/g, expand)}"`;
}

/** Java sends variables in the order of a hash table, yet one may refer to another. */
function dependenciesFirst(variables: readonly Variable[]): Variable[] {
  const waiting = new Map(variables.map((variable) => [variable.key, variable]));
  const ordered: Variable[] = [];
  const place = (name: string) => {
    const variable = waiting.get(name);
    if (!variable) return;
    waiting.delete(name);
    for (const [, used = ""] of variable.value.matchAll(/(?:\$\{?|\{\{)(\w+)/g)) place(used);
    ordered.push(variable);
  };
  for (const { key } of variables) place(key);
  return ordered;
}

/** The NM has the last word on these. */
const SET_BY_NM = /^(CONTAINER_ID|NM_(HOST|PORT|HTTP_PORT)|(LOG|LOCAL)_DIRS|PWD|HADOOP_TOKEN_FILE_LOCATION)$/;

function script({ environment, command }: Context): string {
  const exports = dependenciesFirst(environment.filter(({ key }) => !SET_BY_NM.test(key))).map(
    ({ key, value }) => {
      if (/^[A-Za-z_]\w*$/.test(key)) return `export ${key}=${quoted(value)}`;
      throw javaError({ name: "YarnException", message: `"${key}" cannot name an environment variable.` });
    },
  );
  return [...PROLOGUE, ...exports, `exec bash -c ${quoted(command.join(" "))}`].join("\n");
}

function urlOf({ url: { scheme, host, file } }: Read<typeof LocalResource>): string {
  return scheme === "file" || scheme === "" ? pathToFileURL(file).href : `${scheme}://${host}${file}`;
}

export function commandWork({ confDir, nodes }: Site, context: Context): CommandWork {
  const port = String(nodes.port);
  return {
    kind: "command",
    command: script(context),
    environment: { HADOOP_CONF_DIR: confDir, NM_PORT: port, NM_HTTP_PORT: port },
    files: context.localResources.map(({ key, value }) => ({
      name: key,
      url: urlOf(value),
      archive: value.type !== "FILE",
    })),
    credentials: context.tokens.length > 0 ? context.tokens.toString("base64") : undefined,
  };
}
