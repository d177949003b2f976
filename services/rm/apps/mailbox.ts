import { appended, NONE } from "../../../shared/protocol/lists.ts";
import type { ContainerStatus, NodeUpdate } from "../../../shared/protocol/records.ts";
import type { Container } from "../ledger/container.ts";

/** What waits for the AM's next allocate. It passes to the next attempt if containers are kept. */
export class Mailbox {
  /** Not yet fetched. One that ends meanwhile stays, since its completion makes the mailbox due anyway. */
  #granted: Container[] = NONE;
  /** Running containers that the AM may not know of. */
  inherited: Container[] = NONE;
  completed: ContainerStatus[] = NONE;
  /** Delivered in the last reply. The next new allocate acknowledges them. */
  unacknowledged: ContainerStatus[] = NONE;
  /** Notices not yet delivered, and those withdrawn since the last reply. */
  readonly freshNotices = new Set<Container>();
  readonly cancelled = new Set<string>();
  readonly nodeUpdates = new Map<string, NodeUpdate>();

  grant(container: Container): void {
    this.#granted = appended(this.#granted, container);
  }

  /** Those that are still live. */
  takeGranted(): Container[] {
    const granted = this.#granted;
    this.#granted = NONE;
    return granted.length > 0 ? granted.filter(({ status }) => !status) : NONE;
  }

  complete(status: ContainerStatus): void {
    this.completed = appended(this.completed, status);
  }

  inherit(container: Container): void {
    this.inherited = appended(this.inherited, container);
  }

  get empty(): boolean {
    const listed =
      this.#granted.length + this.inherited.length + this.completed.length + this.unacknowledged.length;
    return listed === 0 && this.freshNotices.size + this.cancelled.size + this.nodeUpdates.size === 0;
  }
}
