import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { CONTENDED, startCluster } from "../services/web/cluster.ts";
import { scratch } from "../support/cli.ts";

test("the unmodified yarn-api-client lists, submits and kills", async () => {
  const venv = scratch();
  await execa`python3 -m venv ${venv}`;
  await execa`${venv}/bin/pip install --quiet yarn-api-client==1.0.3`;
  const { url, stop } = await startCluster({ ...CONTENDED, apps: [] });
  const python = execa({
    timeout: 60_000,
  })`${venv}/bin/python ${join(import.meta.dirname, "yarn_client.py")} ${url}`;
  expect(JSON.parse((await python).stdout)).toEqual({
    ...{ state: "ACTIVE", running: ["from-python"], final: "KILLED", attempts: 1, killed: 1 },
    ...{ nodes: ["n1", "n2"], share: 50 },
  });
  expect((await stop()).verdict).toBe("pass");
});

test("promtool accepts the metrics, hostile names and all", async () => {
  const { url, contend } = await startCluster();
  await contend();
  const input = await (await fetch(`${url}/metrics`)).text();
  expect(input).toContain('name="</script><script>document.title=\\"owned\\"');
  expect(await execa({ input, reject: false })`promtool check metrics`).toMatchObject({
    exitCode: 0,
    stderr: "",
  });
});
