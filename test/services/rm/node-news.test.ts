import { expect, test } from "vitest";
import { NodeNews } from "../../../services/rm/nodes/node-news.ts";

const update = (nodeId, nodeState) => ({ nodeId, nodeState });

test("each reader hears once of each node's latest change since it subscribed", () => {
  const news = new NodeNews();
  const early = news.subscribe();
  news.add(update("n1", "UNHEALTHY"));
  news.add(update("n2", "LOST"));
  const late = news.subscribe();
  expect([early.any, late.any]).toEqual([true, false]);
  news.add(update("n1", "RUNNING"));
  expect(early.take()).toEqual([update("n1", "RUNNING"), update("n2", "LOST")]);
  expect(late.take()).toEqual([update("n1", "RUNNING")]);
  expect([early.any, early.take()]).toEqual([false, []]);
});
