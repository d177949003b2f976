/** A real ResourceManager and `usurp config` must make the same of each file. */
import { copyFileSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { writeConf } from "../fidelity/harness.ts";
import { queuesOnHadoop, queuesOnUsurp } from "../fidelity/queue-settings.ts";
import { temporaryFolder } from "../fidelity/temporary-folder.ts";
import { capacityKeys, preemption, queues } from "../fidelity/workloads/parts.ts";

const corpus = resolve(import.meta.dirname, "../..", process.env.CORPUS || "../shared/corpus", "config");

const ABOVE_MAXIMA = {
  ...queues({ a: 30, b: 70 }),
  ...queues({ x: 80, y: 20 }, "root.b"),
  ...capacityKeys({ "root.b.maximum-capacity": 50, "root.b.x.maximum-capacity": 60 }),
};

async function expectAgreement(folder) {
  const [hadoop, usurp] = [await queuesOnHadoop(folder), await queuesOnUsurp(folder)];
  expect(usurp.refused, hadoop.why ?? usurp.why).toBe(hadoop.refused);
  if (hadoop.refused) return;
  expect(Object.keys(usurp.queues).sort()).toEqual(Object.keys(hadoop.queues).sort());
  expect(usurp.queues).toMatchObject(hadoop.queues);
}

test.each(readdirSync(corpus).filter((name) => name.endsWith(".xml")))("%s", async (name) => {
  const folder = temporaryFolder();
  const kind = name.replace(/-[^-]*$/, "");
  const isSite = kind === "yarn-site";
  // Hadoop's own queue files, which a yarn-site.xml stands beside, have just the queue `default`.
  await writeConf(folder, {
    keys: {},
    allocations: kind === "capacity" ? undefined : '<queue name="default"/>',
  });
  if (isSite)
    await writeConf(folder, {
      keys: capacityKeys({ "root.queues": "default", "root.default.capacity": 100 }),
    });
  copyFileSync(join(corpus, name), join(folder, "conf", isSite ? "yarn-site.xml" : `${kind}-scheduler.xml`));
  await expectAgreement(folder);
});

test.each([
  [
    "weights, and limits that are inherited",
    {
      ...queues({ a: "1w", b: "3w" }),
      ...queues({ x: "2w", y: "1w" }, "root.b"),
      ...preemption(),
      ...capacityKeys({
        "root.b.maximum-capacity": 80,
        "root.b.x.maximum-capacity": 70,
        "root.b.disable_preemption": true,
        "root.b.y.disable_preemption": false,
        "root.b.maximum-allocation-mb": 4096,
        "root.a.max-parallel-apps": 3,
        "root.a.state": "STOPPED",
      }),
    },
  ],
  [
    "absolute amounts beyond the cluster",
    queues({ a: "[memory=1024000,vcores=1000]", b: "[memory=3072000,vcores=3000]" }),
  ],
  [
    "mixed modes",
    {
      ...queues({ a: "[memory=102400,vcores=100]", b: 50, c: "1w", d: "2w" }),
      ...capacityKeys({ "legacy-queue-mode.enabled": false }),
    },
  ],
  ["capacities above their maxima", ABOVE_MAXIMA],
  [
    "the same, out of the legacy mode",
    { ...ABOVE_MAXIMA, ...capacityKeys({ "legacy-queue-mode.enabled": false }) },
  ],
  ["mixed modes under the legacy rules", queues({ a: 50, b: "1w" })],
  ["capacities that miss 100", queues({ a: 50, b: 40 })],
])("%s", async (_, keys) => {
  const folder = temporaryFolder();
  await writeConf(folder, { keys });
  await expectAgreement(folder);
});
