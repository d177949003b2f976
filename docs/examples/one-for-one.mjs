/**
 * A small policy. The queue that is furthest below its guarantee is served first, and in each round it may
 * take one task from a queue that can spare it. It knows nothing of maxima, user limits or locality delays.
 *
 *   usurp sim yarn-568 --set policy=./one-for-one.mjs
 *
 * @type {import("usurp").PolicyFactory}
 */
export default function oneForOne(cluster) {
  const standing = (queue) => queue.used.memory / Math.max(1, queue.guarantee.memory);
  const appsOf = (partition) =>
    [...partition.queues.values()].sort((a, b) => standing(a) - standing(b)).flatMap((queue) => queue.apps);
  const asksOf = (partition) => appsOf(partition).flatMap((app) => app.asks);
  const tasksOf = (app) => app.containers.filter((one) => !one.am).sort((a, b) => a.serial - b.serial);
  const fits = (ask, node, room) =>
    ask.localityOn(node) && ask.size.memory <= room.memory && ask.size.vcores <= room.vcores;

  const isOwed = ({ account: { queue }, size }) => queue.used.memory + size.memory <= queue.guarantee.memory;
  const canSpare = ({ account: { queue }, size }) =>
    queue.used.memory - queue.warned.memory - size.memory >= queue.guarantee.memory;
  // Without this test the room can be of no use to the ask, and goes back to the victim for ever.
  const makesRoom = (task, ask) => task.node.freeMemory >= 0 && fits(ask, task.node, task.size);

  function reclaim(partition) {
    const tasks = appsOf(partition).flatMap(tasksOf);
    const ask = asksOf(partition).find(isOwed);
    const warned = tasks.filter((task) => task.notice);
    for (const task of warned) {
      if (ask) cluster.kill(task);
      else cluster.cancel(task);
    }
    if (!ask || warned.length >= ask.count) return;
    const victim = tasks.findLast(
      (task) => !task.notice && task.account.queue.spec.preemptable && canSpare(task) && makesRoom(task, ask),
    );
    const deadlineMs = cluster.now() + cluster.preemption.graceMs;
    if (victim)
      cluster.warn(victim, { reason: "guarantee", contract: "strict", deadlineMs, for: ask.account.queue });
  }

  return {
    quiet: (node) => node.partition.root.pending.count === 0 || node.freeMemory <= 0,
    heartbeat(node) {
      const next = () => asksOf(node.partition).find((ask) => fits(ask, node, node.free));
      for (let ask = next(); ask; ask = next()) cluster.allocate(ask, node);
    },
    round() {
      if (cluster.preemption.enabled) cluster.partitions.forEach(reclaim);
    },
  };
}
