/** SLS's synthetic workloads: distributions from which jobs are drawn, by the file's own `rand_seed`. */
import type { TaskGroup } from "../../protocol/work.ts";
import { fraction, mix } from "../../runtime/random.ts";
import { checkLimit } from "../limits.ts";
import { Fields } from "./json-records.ts";
import { MAP, NO_WORK, REDUCE, reducesAfterMaps, type Trace, type TraceOptions } from "./trace.ts";

class Dice {
  readonly #seed: number;
  #throws = 0;

  constructor(seed: number) {
    this.#seed = mix(0, seed);
  }

  uniform(): number {
    return fraction(mix(mix(this.#seed, this.#throws++), 1));
  }

  normal(): number {
    return Math.sqrt(-2 * Math.log(1 - this.uniform())) * Math.cos(2 * Math.PI * this.uniform());
  }

  /** An index, as likely as its weight. */
  pick(weights: number[]): number {
    let left = this.uniform() * weights.reduce((sum, weight) => sum + weight, 0);
    const index = weights.findIndex((weight) => {
      left -= weight;
      return left < 0;
    });
    return Math.max(0, index);
  }

  choose(parent: Fields, key: string, weightKey: string): { chosen: Fields; next: Fields | undefined } {
    const items = parent.objects(key);
    const index = this.pick(items.map((item) => item.number(weightKey) ?? 1));
    return { chosen: items[index] ?? parent.missing(key), next: items[index + 1] };
  }

  /** Draws from `{val}`, `{val, std, dist}` or `{discrete, weights}`. */
  sample(parent: Fields, key: string): number {
    const spec = parent.object(key) ?? parent.missing(key);
    if (spec.has("discrete")) {
      const values = spec.numbers("discrete");
      const weights = spec.has("weights") ? spec.numbers("weights") : values.map(() => 1);
      if (weights.length !== values.length) throw spec.error(key, "needs one weight for each discrete value");
      return values[this.pick(weights)] ?? spec.missing("discrete");
    }
    const mean = spec.number("val") ?? spec.missing(`${key}.val`);
    if (!spec.has("std") || mean <= 0) return mean;
    const deviation = spec.number("std") || mean / 6;
    const shape = spec.text("dist")?.toUpperCase() ?? "LOGNORM";
    if (shape === "NORM") return mean + deviation * this.normal();
    if (shape !== "LOGNORM") throw spec.error(`${key}.dist`, `must be LOGNORM or NORM, not ${shape}`);
    const variance = Math.log(1 + (deviation / mean) ** 2);
    return Math.exp(Math.log(mean) - variance / 2 + Math.sqrt(variance) * this.normal());
  }

  whole(parent: Fields, key: string, least: number): number {
    return Math.max(least, Math.round(Math.min(this.sample(parent, key), 2 ** 39)));
  }
}

export function readSynth(file: Fields, trace: Trace, { sls }: TraceOptions): void {
  const jobs = file.count("num_jobs") ?? file.missing("num_jobs");
  const nodes = file.count("num_nodes") ?? 0;
  checkLimit("apps", jobs, file.where);
  trace.addNodes(nodes, Math.floor(nodes / Math.max(1, file.number("nodes_per_rack") ?? 1)), file.where);
  trace.note(
    "As in SLS, a SYNTH task's time is in milliseconds. Deadlines and reservations are not modelled.",
  );
  const dice = new Dice(file.number("rand_seed") ?? 0);
  const hosts = [...trace.nodes.keys()];

  for (let index = 0; index < jobs; index++) {
    const workload = dice.choose(file, "workloads", "workload_weight").chosen;
    const { chosen: bucket, next } = dice.choose(workload, "time_distribution", "weight");
    const from = bucket.count("time") ?? bucket.missing("time");
    const second = from + Math.floor(dice.uniform() * Math.max(0, (next?.count("time") ?? from) - from));
    const jobClass = inGenericForm(dice.choose(workload, "job_classes", "class_weight").chosen);
    const tasks = drawTasks(jobClass, dice, hosts, trace);
    const job = {
      name: `${jobClass.text("class_name") ?? "job"}_${index}`,
      queue: workload.text("queue_name") ?? "default",
      user: jobClass.text("user_name") ?? "default",
      atMs: second * 1000,
      am: sls.am,
      tasks: tasks.length > 0 ? tasks : [NO_WORK],
    };
    trace.add(job, file.where);
  }
}

function drawTasks(jobClass: Fields, dice: Dice, hosts: string[], trace: Trace): TaskGroup[] {
  const type = jobClass.text("type")?.toLowerCase() ?? "mapreduce";
  // SLS reruns a stream's tasks until the job's time is up.
  const lifeMs = type === "stream" ? dice.whole(jobClass, "duration", 0) * 1000 : undefined;
  let drawn = 0;
  const tasks = jobClass.objects("tasks").flatMap((kind) => {
    const count = dice.whole(kind, "count", 0);
    drawn += count;
    trace.reserve(drawn, kind.where);
    const name = kind.text("type")?.toLowerCase();
    const phase = type === "mapreduce" ? [MAP, REDUCE].find((known) => known.name === name) : undefined;
    const memory = dice.whole(kind, "max_memory", 1024);
    const vcores = dice.whole(kind, "max_vcores", 1);
    const priority = phase?.priority ?? kind.count("priority");
    return Array.from({ length: count }, () => {
      const host = hosts[Math.floor(dice.uniform() * hosts.length)];
      const durationMs = lifeMs ?? dice.whole(kind, "time", 1);
      const group: TaskGroup = { name, count: 1, memory, vcores, durationMs, priority };
      if (host) group.prefer = [host];
      return group;
    });
  });
  return type === "mapreduce" ? reducesAfterMaps(tasks) : tasks;
}

/** The older form has an `_avg` and a `_stddev` key for each figure of a MapReduce job. */
function inGenericForm(jobClass: Fields): Fields {
  if (jobClass.has("tasks")) return jobClass;
  const sample = (stem: string, byDefault?: number) => ({
    val: jobClass.number(`${stem}_avg`) ?? byDefault ?? jobClass.missing(`${stem}_avg`),
    std: jobClass.number(`${stem}_stddev`),
  });
  const tasks = [MAP.name, REDUCE.name].map((type) => ({
    type,
    count: sample(`${type[0]}tasks`),
    time: sample(`${type[0]}time`),
    max_memory: sample(`${type}_max_memory`, 1024),
    max_vcores: sample(`${type}_max_vcores`, 1),
  }));
  return new Fields({ ...jobClass.values, type: "mapreduce", tasks }, jobClass.where);
}
