import type { NodeEvent } from "../../../shared/protocol/events.ts";
import type { NodeState } from "../../../shared/protocol/records.ts";
import { DEFAULT_PARTITION } from "../../../shared/protocol/resource.ts";
import type { NodeAccount } from "./accounts.ts";
import { add, nothing } from "./amounts.ts";
import type { Books } from "./books.ts";

const isUsable = (state: NodeState) => state === "RUNNING" || state === "DECOMMISSIONING";

export function nodeOf(books: Books, name: string): NodeAccount {
  let node = books.nodes.get(name);
  if (!node) {
    node = {
      name,
      state: "NEW",
      label: DEFAULT_PARTITION,
      size: nothing(),
      used: nothing(),
      lastOutageMs: -1,
      vacancies: [],
    };
    books.nodes.set(name, node);
  }
  return node;
}

export function updateNode(books: Books, node: NodeAccount, news: Omit<NodeEvent, "type" | "node" | "rack">) {
  count(books, node, -1);
  node.state = news.state;
  node.label = news.label;
  node.size = { memory: news.memory, vcores: news.vcores };
  if (!isUsable(node.state)) node.lastOutageMs = books.nowMs;
  count(books, node, 1);
  books.sharesStale = true;
  books.calm++;
}

function count(books: Books, { state, label, size }: NodeAccount, sign: 1 | -1): void {
  if (!isUsable(state)) return;
  const { totals } = books;
  books.usableNodes += sign;
  const total = totals.get(label) ?? nothing();
  add(total, size, sign);
  totals.set(label, total);
}
