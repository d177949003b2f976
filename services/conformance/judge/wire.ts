/** The messages of one AM, with the types that the log does not keep. */
import type { MessageEvent, Stamp } from "../../../shared/protocol/events.ts";
import type { Call, ReplyBody, RequestBody } from "../../../shared/protocol/messages.ts";

export type Seen = MessageEvent & Stamp;

export type Sent<C extends Call = Call> = {
  [Each in C]: Omit<Seen, "call" | "body"> & { call: Each; body: RequestBody<Each> };
}[C];

export type Answered<C extends Call = Call> = {
  [Each in C]: Omit<Seen, "call" | "body"> & {
    call: Each;
    body: ReplyBody<Each> | undefined;
    request: Sent<Each>;
  };
}[C];

/** What a case can need to have happened before it says anything about the AM. */
export const SITUATIONS = {
  registered: "the AM registered",
  running: "every task was started",
  finished: "the AM finished",
  "finish-unconfirmed": "a finish was answered with isUnregistered false",
  "lost-request": "a request was lost",
  "lost-reply": "a reply was lost",
  repeated: "a message was duplicated or delayed",
  "host-row": "the AM asked for a host or a rack",
  surplus: "a grant came that no task needed",
  "dead-grant": "a grant came with its own completion",
  "warned-grant": "a grant came with its own notice",
  "unusable-grant": "a grant came on a node that was reported unusable",
  "stray-completion": "a completion came for an unknown id, or came again",
  "void-grant": "an NM refused a start",
  "task-failed": "a task failed",
  "task-lost": "the cluster ended a task",
  "node-update": "a node was reported unusable",
  resync: "the AM was told to register again",
  "attempt-over": "the AM was told that its attempt had ended",
  "second-attempt": "a second attempt registered",
  inherited: "the AM inherited a container",
  notice: "a notice named a container",
  "own-notice": "a notice named the AM's own container",
  "empty-notice": "a notice named nothing",
  cancel: "a notice was cancelled",
  released: "the AM released a container",
  saved: "a checkpoint was stored",
  "save-failed": "a checkpoint failed",
} as const;

export type Situation = keyof typeof SITUATIONS;
