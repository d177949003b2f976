/** Our refusals as the Java classes that Hadoop's clients catch. */
import type { CallError, ErrorName } from "../../shared/protocol/errors.ts";
import { ACCESS_CONTROL_EXCEPTION, RemoteError } from "./wire/remote-error.ts";

const YARN_EXCEPTIONS = "org.apache.hadoop.yarn.exceptions";

/** The rest are named after their class in YARN's own package. */
const ELSEWHERE: Partial<Record<ErrorName, string>> = {
  AccessControlException: ACCESS_CONTROL_EXCEPTION,
  MalformedMessageException: `${YARN_EXCEPTIONS}.YarnException`,
};

export function javaError({ name, message }: CallError): RemoteError {
  return new RemoteError(ELSEWHERE[name] ?? `${YARN_EXCEPTIONS}.${name}`, message);
}

/** What Hadoop's own server throws when its call queue is full. */
export function tooBusy({ message }: Error): RemoteError {
  return new RemoteError("org.apache.hadoop.ipc.RetriableException", `Server too busy: ${message}`);
}

export function notEnabled(feature: string): RemoteError {
  return new RemoteError(`${YARN_EXCEPTIONS}.YARNFeatureNotEnabledException`, `usurp has no ${feature}.`);
}
