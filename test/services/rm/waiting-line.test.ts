import fc from "fast-check";
import { expect, test } from "vitest";
import { WaitingLine } from "../../../services/rm/apps/waiting-line.ts";

const app = (order, { user = "a", memory = 1024, priority = 0 } = {}) => ({
  order,
  user,
  priority,
  label: "",
  state: "ACCEPTED",
  amSize: { memory },
});

/** Admits AMs while they fit in `freeMb`, and at most `perUser` for each user. */
function review(line, freeMb, perUser = Infinity) {
  const [tried, admitted] = [[], []];
  line.review((each) => {
    tried.push(each);
    if (admitted.filter(({ user }) => user === each.user).length >= perUser)
      return { reason: "running-apps" };
    if (admitted.reduce((sum, { amSize }) => sum + amSize.memory, each.amSize.memory) > freeMb)
      return { reason: "am-limit" };
    admitted.push(each);
    line.remove(each);
  });
  return { tried, admitted };
}

test("a review admits what trying every app in order would, and tries each new app", () => {
  const spec = fc.record({
    user: fc.constantFrom("a", "b", "c"),
    memory: fc.constantFrom(1024, 2048, 4096),
    priority: fc.nat(1),
  });
  const turn = fc.record({ joining: fc.array(spec), freeMb: fc.nat(8192), perUser: fc.nat(3) });
  const property = fc.property(fc.array(turn), (turns) => {
    const line = new WaitingLine();
    let order = 0;
    for (const { joining, freeMb, perUser } of turns) {
      const added = joining.map((each) => app(order++, each));
      for (const each of added) line.add(each);
      const everyApp = { review: (attempt) => line.apps.forEach(attempt), remove() {} };
      const expected = review(everyApp, freeMb, perUser).admitted;
      const { tried, admitted } = review(line, freeMb, perUser);
      expect(admitted).toEqual(expected);
      expect(tried).toEqual(expect.arrayContaining(added));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("a review of a long line looks at only its head", () => {
  const line = new WaitingLine();
  let looks = 0;
  for (let order = 0; order < 1000; order++) {
    line.add(Object.defineProperty(app(order), "state", { get: () => ++looks && "ACCEPTED" }));
  }
  review(line, 0);
  looks = 0;
  expect(review(line, 2048).admitted).toHaveLength(2);
  expect(looks).toBe(3);
});
