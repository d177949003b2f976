import { expect, test } from "vitest";
import { AmClient } from "../../../services/am/am-client.ts";
import { ATTEMPT, Rig } from "../nm/rig.ts";

const REGISTERED = { containersFromPreviousAttempts: [] };

function registered() {
  const rig = new Rig(ATTEMPT, (context) => new AmClient(context, 1000, { registered() {} }));
  const [allocate] = rig.answer(rig.sent[0], REGISTERED);
  return { rig, allocate };
}

test("a new RM is told the whole blacklist, with no name both added and removed", () => {
  const { rig, allocate } = registered();
  const { blacklist } = rig.actor;
  for (const place of ["n1", "/r2"]) blacklist.add(place);
  blacklist.remove("n1");
  expect(() => blacklist.add("*")).toThrow("cannot be blacklisted");
  const resync = (request) => {
    const [register] = rig.answer(request, undefined, { error: "ApplicationMasterNotRegisteredException" });
    return rig.answer(register, REGISTERED)[0];
  };
  const second = resync(allocate);
  expect(second.body.blacklistRequest).toEqual({ blacklistAdditions: ["/r2"], blacklistRemovals: ["n1"] });
  expect(resync(second).body.blacklistRequest).toEqual({
    blacklistAdditions: ["/r2"],
    blacklistRemovals: [],
  });
});

test("an ask that the RM rejects fails the app with the RM's reason", () => {
  const { rig, allocate } = registered();
  const [finish] = rig.answer(allocate, undefined, { error: "InvalidResourceRequestException" });
  expect(finish.body).toMatchObject({
    finalApplicationStatus: "FAILED",
    diagnostics: expect.stringContaining("InvalidResourceRequest"),
  });
  rig.answer(finish, { isUnregistered: false });
  expect(rig.exitCode).toBeUndefined();
  rig.answer(rig.wait(100)[0], { isUnregistered: true });
  expect(rig.exitCode).toBe(0);
});
