import type { Context } from "hono";
import { InputError } from "../../../shared/scenario/input-error.ts";

const JAVA_CLASSES = {
  400: "org.apache.hadoop.yarn.webapp.BadRequestException",
  403: "org.apache.hadoop.yarn.webapp.ForbiddenException",
  404: "org.apache.hadoop.yarn.webapp.NotFoundException",
  413: "javax.ws.rs.WebApplicationException",
  415: "javax.ws.rs.WebApplicationException",
  503: "org.apache.hadoop.yarn.exceptions.YarnException",
} as const;

export class RestError extends Error {
  readonly status: keyof typeof JAVA_CLASSES;

  constructor(status: keyof typeof JAVA_CLASSES, message: string) {
    super(message);
    this.status = status;
  }
}

/** Any error in Hadoop's form. As there, one of no known kind is a 503. */
export function errorReply(error: Error, context: Context): Response {
  const status = error instanceof RestError ? error.status : error instanceof InputError ? 400 : 503;
  const javaClassName = JAVA_CLASSES[status];
  const exception = javaClassName.slice(javaClassName.lastIndexOf(".") + 1);
  return context.json({ RemoteException: { exception, message: error.message, javaClassName } }, status);
}
