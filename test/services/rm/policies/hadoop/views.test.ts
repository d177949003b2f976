import { expect, test } from "vitest";
import { AppViews } from "../../../../../services/rm/policies/hadoop/views.ts";

test("a view that goes unread does not gather the apps that come and go, and is whole when next read", () => {
  const stayer = {};
  const queue = { apps: [stayer], spec: { order: "fair" } };
  const views = new AppViews({ scheduler: {} }, () => ({
    told: [],
    updateAll(accounts) {
      this.told.push(...accounts);
    },
  }));
  views.of(queue);
  for (let app = 0; app < 1000; app++) views.accountChanged({ queue });
  expect(views.of(queue).told).toEqual([stayer]);
});
