/** What becomes of calls that the cluster is slow to answer. */
import { expect, onTestFinished, test, vi } from "vitest";
import { amService } from "../../../services/gateway/am-service.ts";
import { nmService } from "../../../services/gateway/nm-service.ts";
import { Tokens } from "../../../services/gateway/tokens.ts";

const session = { caller: "appattempt_1_0001_000001", signal: new AbortController().signal };

function silentSite() {
  const calls = [];
  const call = (_from, _to, name, _body, signal) =>
    new Promise((answer, reject) => {
      calls.push({ name, answer });
      signal.addEventListener("abort", reject);
    });
  return { calls, site: { cluster: { client: { call } }, tokens: new Tokens() } };
}

test("a call to a dead node fails in the end", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const { methods } = nmService(silentSite().site, "nm1", { host: "127.1.0.1", port: 1 });
  const stopping = methods.stopContainers(Buffer.of(), session);
  vi.runAllTimers();
  await expect(stopping).rejects.toMatchObject({ javaClass: "java.io.IOException" });
});

test("an AM's second call waits for its first, even one that is refused", async () => {
  const { calls, site } = silentSite();
  const { methods } = amService(site);
  const first = methods.allocate(Buffer.of(), session);
  const second = methods.finishApplicationMaster(Buffer.of(), session);
  await new Promise(setImmediate);
  expect(calls.map(({ name }) => name)).toEqual(["allocate"]);

  calls[0].answer({ error: { name: "YarnException", message: "refused" } });
  await expect(first).rejects.toThrow("refused");
  await expect.poll(() => calls.length).toBe(2);
  calls[1].answer({ body: { isUnregistered: true } });
  expect(await second).toEqual(Buffer.of(8, 1));
});
