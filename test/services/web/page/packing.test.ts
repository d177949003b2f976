import fc from "fast-check";
import { expect, test } from "vitest";
import { pack } from "../../../../services/web/page/charts/packing.ts";

const spans = fc
  .array(
    fc.record({
      mb: fc.integer({ min: 1, max: 4 }),
      fromMs: fc.nat(50),
      lifeMs: fc.integer({ min: 1, max: 30 }),
    }),
    {
      maxLength: 30,
    },
  )
  .map((all) =>
    all.map((span) => ({ ...span, toMs: span.fromMs + span.lifeMs })).sort((a, b) => a.fromMs - b.fromMs),
  );

test("containers never overlap, keep their size, and stay inside a node that has room for them", () => {
  fc.assert(
    fc.property(spans, (all) => {
      const usedAt = (t) =>
        all.reduce((sum, { mb, fromMs, toMs }) => sum + (fromMs <= t && t < toMs ? mb : 0), 0);
      const nodeMb = Math.max(0, ...all.map(({ fromMs }) => usedAt(fromMs)));
      const pieces = pack(all, nodeMb);
      const cells = pieces.flatMap(({ span, offsetMb, mb }) =>
        Array.from(
          { length: mb * span.lifeMs },
          (_, i) => `${offsetMb + (i % mb)}@${span.fromMs + Math.floor(i / mb)}`,
        ),
      );
      expect(new Set(cells).size).toBe(all.reduce((sum, { mb, lifeMs }) => sum + mb * lifeMs, 0));
      expect(pieces.filter(({ offsetMb, mb }) => offsetMb + mb > nodeMb)).toEqual([]);
    }),
    { seed: 1 },
  );
});

test("a container stays in one piece where a gap is large enough", () => {
  const all = [
    { mb: 1, fromMs: 0, toMs: 5 },
    { mb: 1, fromMs: 0 },
    { mb: 2, fromMs: 5 },
  ];
  expect(pack(all, 4).at(-1)).toMatchObject({ span: all[2], offsetMb: 2, mb: 2 });
});
