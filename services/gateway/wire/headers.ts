/** The envelopes of Hadoop RPC, version 9. */
import {
  bytes,
  enumeration,
  field,
  message,
  optional,
  repeated,
  required,
  sint32,
  string,
  uint32,
} from "./protobuf.ts";

export const MAGIC = "hrpc";
export const VERSION = 9;

/** A connection opens with the magic, the version, a service class, and one of these. */
export const AuthProtocol = { NONE: 0, SASL: -33 } as const;
export const PREAMBLE_BYTES = MAGIC.length + 3;

/** The ids of frames that are no call. */
export const CallId = { NONE: -1, CONTEXT: -3, PING: -4, SASL: -33 } as const;

export const RequestHeader = message({
  kind: field(1, enumeration({ BUILTIN: 0, WRITABLE: 1, PROTOBUF: 2 })),
  callId: required(3, sint32),
  clientId: required(4, bytes),
  retryCount: field(5, sint32, -1),
});

export const ErrorCode = enumeration({
  ERROR_APPLICATION: 1,
  ERROR_NO_SUCH_METHOD: 2,
  ERROR_NO_SUCH_PROTOCOL: 3,
  FATAL_UNSUPPORTED_SERIALIZATION: 11,
  FATAL_INVALID_RPC_HEADER: 12,
  FATAL_DESERIALIZING_REQUEST: 13,
  FATAL_VERSION_MISMATCH: 14,
  FATAL_UNAUTHORIZED: 15,
});

export const ResponseHeader = message({
  callId: required(1, uint32),
  status: required(2, enumeration({ SUCCESS: 0, ERROR: 1, FATAL: 2 })),
  version: field(3, uint32),
  exceptionClass: field(4, string),
  errorMessage: field(5, string),
  errorCode: field(6, ErrorCode),
  clientId: field(7, bytes),
  retryCount: field(8, sint32, -1),
});

export const MethodHeader = message({ method: required(1, string), protocol: required(2, string) });

export const ConnectionContext = message({
  userInfo: optional(2, message({ effectiveUser: field(1, string) })),
});

export const SaslMessage = message({
  state: required(2, enumeration({ SUCCESS: 0, NEGOTIATE: 1, INITIATE: 2, CHALLENGE: 3, RESPONSE: 4 })),
  token: field(3, bytes),
  auths: repeated(
    4,
    message({
      method: required(1, string),
      mechanism: required(2, string),
      protocol: field(3, string),
      serverId: field(4, string),
      challenge: field(5, bytes),
    }),
  ),
});
