import type { PreemptionContainer, PreemptionMessage } from "../../shared/protocol/records.ts";
import type { Context } from "../../shared/runtime/actor.ts";

/** The RM wants a container back. */
export interface Notice {
  readonly containerId: string;
  /** On the context's clock. Undefined under `notices: hadoop`, which gives none. */
  readonly deadlineMs: number | undefined;
  readonly reason: string | undefined;
  /** What would do instead, under a negotiable contract. */
  readonly substitute: PreemptionContainer["substitute"];
}

export function readNotices(message: PreemptionMessage, context: Context): Notice[] {
  const notice = (
    { id, remainingMs, reason, substitute }: PreemptionContainer,
    negotiable: boolean,
  ): Notice => ({
    containerId: id,
    deadlineMs: remainingMs === undefined ? undefined : context.now() + remainingMs * (context.speed || 1),
    reason,
    substitute: negotiable ? substitute : undefined,
  });
  return [
    ...(message.strictContract?.containers ?? []).map((named) => notice(named, false)),
    ...(message.contract?.containers ?? []).map((named) => notice(named, true)),
  ];
}
