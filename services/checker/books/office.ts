/** Which RM the accounts follow. */
import type { RmEvent } from "../../../shared/protocol/events.ts";
import { excuseVacancies } from "../findings/useless-kill.ts";
import { dropAsks } from "./asks.ts";
import type { Books, Life } from "./books.ts";
import { disown, retire } from "./containers.ts";
import { updateNode } from "./nodes.ts";
import { lapse } from "./preemption.ts";
import { growQueue, plantQueues } from "./queue-tree.ts";

export function updateOffice(books: Books, life: Life, { state, epoch, revision }: RmEvent): void {
  if (state !== "active") return;
  if (!books.office || epoch > books.office.epoch) {
    if (books.office) vacate(books);
    books.office = { life, epoch, serving: false };
  }
  if (life === books.office.life) revise(books, revision);
}

/** A new RM knows no node, ask, notice, container or created queue, and reports each anew. */
function vacate(books: Books): void {
  books.upsetMs = books.nowMs;
  books.unrestored.length = 0;
  books.reservations.clear();
  books.claims.clear();
  books.createdQueues.clear();
  for (const node of books.nodes.values()) excuseVacancies(books, node);
  for (const app of books.apps.values()) dropAsks(books, app);
  for (const container of books.containers) {
    lapse(books, container);
    disown(books, container);
    retire(books, container);
  }
  for (const node of books.nodes.values()) {
    updateNode(books, node, { state: "NEW", label: node.label, ...node.size });
  }
}

function revise(books: Books, index: number | undefined): void {
  const { scheduler, preemption } = books.scenario.revisions[index ?? -1] ?? books.scenario;
  books.revision = { scheduler, preemption, index };
  plantQueues(books.queues, scheduler.root);
  for (const path of books.createdQueues) growQueue(books.queues, path);
  books.sharesStale = true;
  books.calm++;
}

export function createQueue(books: Books, path: string): void {
  if (!growQueue(books.queues, path)) return;
  books.createdQueues.add(path);
  books.everCreatedQueues.add(path);
  books.sharesStale = true;
}
