/** What one Hadoop RPC listener offers. */
import type { Message } from "./protobuf.ts";
import { malformed } from "./remote-error.ts";

export interface Session {
  /** Whom the connection's token stands for or, with simple authentication, the user that it claims to be. */
  readonly caller: string;
  /** Fires when the connection closes. */
  readonly signal: AbortSignal;
}

export type Method = (request: Uint8Array, session: Session) => Promise<Buffer>;

export interface Service {
  /** The Java interface's full name. */
  readonly protocol: string;
  readonly methods: Readonly<Record<string, Method>>;
  /** Why a client with no token is turned away. Without a reason, it is let in. */
  readonly tokenNeeded: string | undefined;
  /** Whom a token with this identifier stands for, and the password that it must have. May throw. */
  lookUp(identifier: Buffer): { caller: string; password: Buffer };
}

export interface Signature<Request, Response> {
  readonly request: Pick<Message<Request, never>, "decode">;
  readonly response: Pick<Message<unknown, Response>, "encode">;
}

type Handlers<Signatures> = {
  [Name in keyof Signatures]: Signatures[Name] extends Signature<infer Request, infer Response>
    ? (request: Request, session: Session) => Promise<Response>
    : never;
};

function decodeRequest<Request>({ request }: Signature<Request, never>, encoded: Uint8Array): Request {
  try {
    return request.decode(encoded);
  } catch (error) {
    throw malformed(`The request cannot be read: ${String(error)}`, "FATAL_DESERIALIZING_REQUEST");
  }
}

/** Joins each method's schemas to its handler. */
export function implement<Signatures extends Record<string, Signature<unknown, never>>>(
  signatures: Signatures,
  handlers: Handlers<Signatures>,
): Record<string, Method> {
  const methods = Object.entries(signatures).map(([name, signature]): [string, Method] => {
    const handle = handlers[name] as (request: unknown, session: Session) => Promise<unknown>;
    return [
      name,
      async (encoded, session) =>
        signature.response.encode((await handle(decodeRequest(signature, encoded), session)) as never),
    ];
  });
  return Object.fromEntries(methods);
}
