/** What the workloads are built from. */

export interface Workload {
  about: string;
  /** Hadoop keys. Those of the capacity scheduler go to capacity-scheduler.xml, the rest to yarn-site.xml. */
  keys: Record<string, string | number | boolean>;
  /** The inside of fair-scheduler.xml. It selects the fair scheduler. */
  allocations?: string;
  /** These three are as in a scenario. */
  nodes: unknown;
  apps: object[];
  until: string;
}

type Keys = Workload["keys"];

export function prefixed(prefix: string, keys: Keys): Keys {
  return Object.fromEntries(Object.entries(keys).map(([key, value]) => [prefix + key, value]));
}

export const capacityKeys = (keys: Keys) => prefixed("yarn.scheduler.capacity.", keys);
export const fairKeys = (keys: Keys) => prefixed("yarn.scheduler.fair.", keys);

/** Children of `parent` with these capacities, in which one user may fill the cluster. */
export function queues(capacities: Record<string, number | string>, parent = "root"): Keys {
  const own = Object.entries(capacities).flatMap(([name, capacity]) => [
    [`${parent}.${name}.capacity`, capacity],
    [`${parent}.${name}.user-limit-factor`, 100],
  ]);
  const names = Object.keys(capacities).join(",");
  return capacityKeys({ [`${parent}.queues`]: names, ...Object.fromEntries(own) });
}

export const MONITOR = "yarn.resourcemanager.scheduler.monitor.enable";

export function preemption(keys: Keys = {}): Keys {
  return {
    [MONITOR]: true,
    ...prefixed("yarn.resourcemanager.monitor.capacity.preemption.", keys),
  };
}

export const TUNED = {
  natural_termination_factor: 1,
  total_preemption_per_round: 1,
  max_ignored_over_capacity: 0,
};

export const ROOMY_AM_LIMIT = capacityKeys({ "maximum-am-resource-percent": 0.5 });

export function tasks(count: number, gb: number, seconds: number, more: object = {}) {
  return { count, memory: gb * 1024, duration: `${seconds}s`, ...more };
}

/** Tasks of three lengths, none a whole number of heartbeats. */
export const uneven = (count: number, gb: number, seconds: number, more: object = {}) =>
  [0.63, 1.02, 1.37].map((factor) => tasks(count / 3, gb, Number((seconds * factor).toFixed(2)), more));

export function app(name: string, queue: string, atSeconds: number, groups: object[], more: object = {}) {
  return { name, queue, at: `${atSeconds}s`, tasks: groups, ...more };
}

export interface Mix {
  seed: number;
  count: number;
  queues: string[];
  /** Apps arrive evenly over this time. */
  overSeconds: number;
  sizesGb: number[];
  /** What an app asks for in all, on average. */
  appGb: number;
  taskSeconds: number;
  users?: number;
  vcores?: number[];
}

/** Two-stage apps of assorted sizes. The same mix always gives the same apps. */
export function mix({
  seed,
  count,
  queues,
  overSeconds,
  sizesGb,
  appGb,
  taskSeconds,
  users = 1,
  vcores = [1],
}: Mix) {
  let state = seed * 7919;
  const random = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  const around = (middle: number) => Math.ceil(middle * (0.4 + 1.2 * random()));
  const oneOf = <Item>(items: Item[]) => items[Math.floor(random() * items.length)] as Item;
  const stage = (gbInAll: number, more: object) => {
    const gb = oneOf(sizesGb);
    return tasks(around(gbInAll / gb), gb, around(taskSeconds), { vcores: oneOf(vcores), ...more });
  };
  return Array.from({ length: count }, (_, index) =>
    app(
      `job${index + 1}`,
      queues[Math.floor((index * queues.length) / count)] as string,
      Math.round((index * overSeconds) / count),
      [stage(appGb * 0.8, { name: "map" }), stage(appGb * 0.2, { after: "map", priority: 1 })],
      { user: `u${(index % users) + 1}` },
    ),
  );
}
