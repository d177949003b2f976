/** Translates Hadoop's files and `yarn.*` keys into a scenario's shape. Nothing outside this folder knows the keys. */
import { Draft } from "../draft.ts";
import { InputError } from "../input-error.ts";
import { files, yarnKeys } from "../schema/document.ts";
import { readPart } from "../schema/fields.ts";
import { readCapacityScheduler } from "./capacity.ts";
import { ConfFiles } from "./conf-files.ts";
import { readFairScheduler } from "./fair.ts";
import { CAPACITY, CLUSTER_KEYS, RM, SLS_KEYS } from "./keys.ts";
import { type Ignored, Translation } from "./translation.ts";
import { listUnread } from "./unread.ts";
import { choice, int } from "./values.ts";

export interface HadoopReading {
  /** The files, then the scenario over them, then the `yarn.*` keys over that. */
  draft: Draft;
  ignored: Ignored[];
  notes: string[];
}

const SCHEDULER_CLASS = `${RM}scheduler.class`;
const SCHEDULERS = choice({ CapacityScheduler: "capacity", FairScheduler: "fair" } as const);

export function readHadoop(written: Draft): HadoopReading {
  const paths = readPart(files, written, ["hadoop"]);
  const typed = readPart(yarnKeys, written, ["set"]);
  const conf = new ConfFiles(paths);
  for (const [key, value] of typed) {
    conf.properties.override(key, {
      value: String(value),
      source: { ...written.sourceOf(["set", key]), key },
    });
  }

  const out = new Translation(conf.properties, paths.length > 0);
  const type = chooseScheduler(out, conf, written);
  if (type === "capacity") conf.addCapacityFiles();
  out.assume(["policy"], "hadoop", "policy");
  out.copy(CLUSTER_KEYS);
  out.copy(SLS_KEYS);
  readNodeSize(out);
  if (type === "capacity") readCapacityScheduler(out, written);
  else readFairScheduler(out, written, conf.allocations());
  listUnread(out, type, new Set(typed.keys()));

  const draft = new Draft().overlay(out.draft, []).overlay(written, []);
  if (typed.size > 0)
    draft.overlay(
      out.draft.only(({ key }) => typed.has(key)),
      [],
    );
  return { draft, ignored: out.ignored, notes: out.notes };
}

/** What yarn-site says; without that, the kind of file that was given. */
function chooseScheduler(out: Translation, conf: ConfFiles, written: Draft): "capacity" | "fair" {
  const named = out.read(SCHEDULER_CLASS, SCHEDULERS);
  const own = written.get(["scheduler", "type"]);
  const hasCapacityQueues = conf.properties.has(`${CAPACITY}root.queues`);
  if (!named && !own && conf.namedAllocations && hasCapacityQueues) {
    const problem =
      "both schedulers' files were given; leave one out, or add --set scheduler.type=fair or capacity";
    throw new InputError(problem, { file: conf.namedAllocations.file });
  }
  const isFair = conf.namedAllocations !== undefined || (conf.hasOnlyFairFile && !hasCapacityQueues);
  const type = own === "fair" || own === "capacity" ? own : (named?.value ?? (isFair ? "fair" : "capacity"));
  if (named) out.draft.put(["scheduler", "type"], type, named.source);
  else out.assume(["scheduler", "type"], type, SCHEDULER_CLASS);
  if (type === "capacity" && conf.namedAllocations) {
    const { name: key, file, line } = conf.namedAllocations;
    out.ignore({ key, file, line }, "is for the fair scheduler");
    out.notes.push(`${file} is not used, because the capacity scheduler is selected.`);
  }
  return type;
}

/** Hadoop's -1 stands for 8 GB, or 8 vcores. */
function readNodeSize(out: Translation) {
  const memory = out.read("yarn.nodemanager.resource.memory-mb", int);
  const vcores = out.read("yarn.nodemanager.resource.cpu-vcores", int);
  const source = (memory ?? vcores)?.source;
  const orDefault = (value = -1, byDefault: number) => (value === -1 ? byDefault : value);
  if (!source) return;
  out.draft.put(["cluster", "nodeSize", "memory"], orDefault(memory?.value, 8192), source);
  out.draft.put(["cluster", "nodeSize", "vcores"], orDefault(vcores?.value, 8), vcores?.source ?? source);
}
