import type { ErrorCode } from "./headers.ts";
import type { Read } from "./protobuf.ts";

/** What a Java client is to throw. A `FATAL_` code also closes the connection. */
export class RemoteError extends Error {
  readonly javaClass: string;
  readonly code: Read<typeof ErrorCode>;

  constructor(javaClass: string, message: string, code: Read<typeof ErrorCode> = "ERROR_APPLICATION") {
    super(message);
    this.javaClass = javaClass;
    this.code = code;
  }

  get fatal(): boolean {
    return this.code.startsWith("FATAL_");
  }
}

export const ACCESS_CONTROL_EXCEPTION = "org.apache.hadoop.security.AccessControlException";
export const INVALID_TOKEN = "org.apache.hadoop.security.token.SecretManager$InvalidToken";

export function unauthorized(message: string, javaClass = ACCESS_CONTROL_EXCEPTION): RemoteError {
  return new RemoteError(javaClass, message, "FATAL_UNAUTHORIZED");
}

export function malformed(
  message: string,
  code: Read<typeof ErrorCode> = "FATAL_INVALID_RPC_HEADER",
): RemoteError {
  return new RemoteError("org.apache.hadoop.ipc.RpcServerException", message, code);
}
