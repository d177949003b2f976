import { appended, NONE } from "../../../shared/protocol/lists.ts";
import type { ContainerStatus } from "../../../shared/protocol/records.ts";
import type { Container } from "../ledger/container.ts";

/** Notices not yet delivered, and those withdrawn since the last reply. */
export interface NoticeNews {
  readonly fresh: Set<Container>;
  readonly cancelled: Set<string>;
}

/** What waits for the AM's next allocate. It passes to the next attempt if containers are kept. */
export class Mailbox {
  /** False only if an empty allocate would hear nothing and settle nothing. Each reply works it out again. */
  due = false;
  /** Not yet fetched. One that ends meanwhile stays, since its completion makes the mailbox due anyway. */
  #granted: Container[] = NONE;
  /** Running containers that the AM may not know of. */
  #inherited: Container[] = NONE;
  #completed: ContainerStatus[] = NONE;
  /** Delivered in the last reply. The next new allocate acknowledges them. */
  #unacknowledged: ContainerStatus[] = NONE;
  #notices: NoticeNews | undefined;

  grant(container: Container): void {
    this.due = true;
    this.#granted = appended(this.#granted, container);
  }

  inherit(container: Container): void {
    this.due = true;
    this.#inherited = appended(this.#inherited, container);
  }

  complete(status: ContainerStatus): void {
    this.due = true;
    this.#completed = appended(this.#completed, status);
  }

  warn(container: Container): void {
    const { fresh, cancelled } = this.#openNotices();
    fresh.add(container);
    if (cancelled.size > 0) cancelled.delete(container.id);
  }

  /** The AM need no longer hear of the container's notice. */
  lift(container: Container): void {
    this.#openNotices().fresh.delete(container);
  }

  cancel({ id }: Container): void {
    this.#openNotices().cancelled.add(id);
  }

  #openNotices(): NoticeNews {
    this.due = true;
    this.#notices ??= { fresh: new Set(), cancelled: new Set() };
    return this.#notices;
  }

  /** Those that are still live. */
  takeGranted(): Container[] {
    const granted = this.#granted;
    this.#granted = NONE;
    return granted.length > 0 ? granted.filter(({ status }) => !status) : NONE;
  }

  takeUnacknowledged(): ContainerStatus[] {
    const statuses = this.#unacknowledged;
    this.#unacknowledged = NONE;
    return statuses;
  }

  /** Everything but the grants. */
  takeNews() {
    const news = {
      inherited: this.#inherited,
      completed: this.#completed,
      notices: this.#notices,
    };
    this.#unacknowledged = this.#completed;
    this.#inherited = this.#completed = NONE;
    this.#notices = undefined;
    this.due = this.#granted.length + this.#unacknowledged.length > 0;
    return news;
  }

  /** The completions that the AM may not have had. */
  get unheard(): ContainerStatus[] {
    return [...this.#unacknowledged, ...this.#completed];
  }
}
