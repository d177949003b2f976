import type { Context } from "hono";
import { Overload } from "../../../shared/allowance.ts";
import { InputError } from "../../../shared/scenario/input-error.ts";

const JAVA_CLASSES = {
  400: "org.apache.hadoop.yarn.webapp.BadRequestException",
  403: "org.apache.hadoop.yarn.webapp.ForbiddenException",
  404: "org.apache.hadoop.yarn.webapp.NotFoundException",
  413: "javax.ws.rs.WebApplicationException",
  415: "javax.ws.rs.WebApplicationException",
  429: "org.apache.hadoop.ipc.RetriableException",
  503: "org.apache.hadoop.yarn.exceptions.YarnException",
} as const;

export class RestError extends Error {
  readonly status: keyof typeof JAVA_CLASSES;

  constructor(status: keyof typeof JAVA_CLASSES, message: string) {
    super(message);
    this.status = status;
  }
}

/** As in Hadoop, an error of no known kind is a 503. */
function statusOf(error: Error): RestError["status"] {
  if (error instanceof RestError) return error.status;
  return error instanceof InputError ? 400 : error instanceof Overload ? 429 : 503;
}

/** Any error in Hadoop's form. */
export function errorReply(error: Error, context: Context): Response {
  const status = statusOf(error);
  const javaClassName = JAVA_CLASSES[status];
  const exception = javaClassName.slice(javaClassName.lastIndexOf(".") + 1);
  return context.json({ RemoteException: { exception, message: error.message, javaClassName } }, status);
}
