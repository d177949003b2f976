import type { CallError } from "../../shared/protocol/errors.ts";
import type { ReplyBody } from "../../shared/protocol/messages.ts";
import type { Container, ContainerStatus } from "../../shared/protocol/records.ts";
import type { Ask } from "./asks.ts";
import type { Notice } from "./notices.ts";

/** What an AM is told. Each thing is told once, however often the RM repeats it. */
export interface AmHandler {
  /** After the first register. A later one, for a new RM, needs nothing from the AM. */
  registered(reply: ReplyBody<"registerApplicationMaster">): void;
  /** Call `ask.fill` and `launch` to use the grant. One that is not launched is released and asked for again. */
  granted(container: Container, ask: Ask): void;
  /** A container that this attempt was granted or has adopted has ended, released or not. */
  completed(status: ContainerStatus): void;
  /** The container was released, and no completion need follow. */
  launchFailed(container: Container, error: CallError): void;
  /** A running container that this attempt did not start. Unless this returns true, it is released. */
  inherited?(container: Container): boolean;
  /** An id that this attempt never held has ended: an earlier attempt's, or a grant that it never saw. */
  strayCompleted?(status: ContainerStatus): void;
  warned?(notices: readonly Notice[]): void;
  cancelled?(containerId: string): void;
  /** All of one reply has been told. */
  settled?(): void;
}
