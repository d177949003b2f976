import type { Event } from "../../protocol/events.ts";
import { nearest } from "../suggest.ts";
import * as is from "./fields.ts";

/** The types that scenarios mostly name. Others pass, unless they look like a slip for one of these. */
const USUAL_TYPES: Event["type"][] = [
  "container",
  "notice",
  "cancel",
  "process",
  "attempt",
  "blocked",
  "message",
];

/** Fields that an event must have. A misspelt type would match nothing, in silence. */
export const eventMatch = is.record(is.scalar).superRefine(({ type }, context) => {
  const near = typeof type === "string" ? nearest(type, USUAL_TYPES) : undefined;
  if (near && near !== type) {
    context.addIssue({
      code: "custom",
      path: ["type"],
      message: `no event has this type; did you mean ${near}?`,
    });
  }
});
