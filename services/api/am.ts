/** The package's `usurp/am`: all that an AM needs, and none of the cluster. */
export { ExitStatus, isBlameless } from "../../shared/protocol/exit-status.ts";
export type { Container, ContainerStatus } from "../../shared/protocol/records.ts";
export type { Job, TaskGroup, Work } from "../../shared/protocol/work.ts";
export type { Actor, Context } from "../../shared/runtime/actor.ts";
export { runOutsideAm } from "../../shared/runtime/nats/outside-am.ts";
export { AmClient } from "../am/am-client.ts";
export type { AmHandler } from "../am/am-handler.ts";
export type { Ask, AskShape } from "../am/asks.ts";
export type { Notice } from "../am/notices.ts";
export { placesIn } from "../am/places.ts";
