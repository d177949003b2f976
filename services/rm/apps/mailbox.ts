import { appended, NONE } from "../../../shared/protocol/lists.ts";
import type { ContainerStatus, NodeUpdate } from "../../../shared/protocol/records.ts";
import type { Container } from "../ledger/container.ts";

/** What waits for the AM's next allocate. It passes to the next attempt if containers are kept. */
export class Mailbox {
  readonly granted = new Set<Container>();
  /** Running containers that the AM may not know of. */
  inherited: Container[] = NONE;
  completed: ContainerStatus[] = NONE;
  /** Delivered in the last reply. The next new allocate acknowledges them. */
  unacknowledged: ContainerStatus[] = NONE;
  /** Notices not yet delivered, and those withdrawn since the last reply. */
  readonly freshNotices = new Set<Container>();
  readonly cancelled = new Set<string>();
  readonly nodeUpdates = new Map<string, NodeUpdate>();

  complete(status: ContainerStatus): void {
    this.completed = appended(this.completed, status);
  }

  inherit(container: Container): void {
    this.inherited = appended(this.inherited, container);
  }

  get empty(): boolean {
    return (
      this.granted.size + this.inherited.length + this.completed.length + this.unacknowledged.length === 0 &&
      this.freshNotices.size + this.cancelled.size + this.nodeUpdates.size === 0
    );
  }
}
