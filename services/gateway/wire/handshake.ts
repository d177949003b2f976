/** From a connection's first byte until we know who is calling. */
import { DigestChallenge, REALM } from "./digest-md5.ts";
import { AuthProtocol, CallId, ConnectionContext, MAGIC, SaslMessage, VERSION } from "./headers.ts";
import type { Read, Written } from "./protobuf.ts";
import { INVALID_TOKEN, malformed, RemoteError, unauthorized } from "./remote-error.ts";
import type { Service } from "./service.ts";

export interface Peer {
  /** The body of the next frame, which must have this id. */
  expect(callId: number): Promise<Uint8Array>;
  send(callId: number, body: Buffer): void;
}

const NO_KERBEROS = "usurp does not support Kerberos. Set hadoop.security.authentication to simple.";

function usesSasl(preamble: Buffer): boolean {
  if (preamble.toString("latin1", 0, MAGIC.length) !== MAGIC) throw malformed("This port speaks Hadoop RPC.");
  const version = preamble.readUInt8(MAGIC.length);
  if (version !== VERSION) {
    throw new RemoteError(
      "org.apache.hadoop.ipc.RPC$VersionMismatch",
      `The server speaks IPC version ${VERSION} and the client ${version}.`,
      "FATAL_VERSION_MISMATCH",
    );
  }
  const protocol = preamble.readInt8(preamble.length - 1);
  if (protocol === AuthProtocol.NONE || protocol === AuthProtocol.SASL) return protocol === AuthProtocol.SASL;
  throw malformed(`Unknown authentication protocol ${protocol}.`);
}

function offer(service: Service, challenge: Buffer): Written<typeof SaslMessage> {
  const token = { method: "TOKEN", mechanism: "DIGEST-MD5", protocol: "", serverId: REALM, challenge };
  // A client that can use none of the methods prints their names, which is our only way to tell it why.
  const other = service.tokenNeeded ? `${service.tokenNeeded} ${NO_KERBEROS}` : "SIMPLE";
  return { state: "NEGOTIATE", auths: [token, { method: other, mechanism: "" }] };
}

async function receive(peer: Peer, state: "NEGOTIATE" | "INITIATE"): Promise<Read<typeof SaslMessage>> {
  const received = SaslMessage.decode(await peer.expect(CallId.SASL));
  if (received.state !== state) throw malformed(`Expected SASL ${state}, and got ${received.state}.`);
  return received;
}

function verify(challenge: DigestChallenge, response: Buffer, service: Service) {
  try {
    return challenge.verify(response, (identifier) => service.lookUp(identifier));
  } catch {
    return undefined;
  }
}

/** Whom the client's token stands for, or undefined if it chose simple authentication. */
async function negotiate(peer: Peer, service: Service): Promise<string | undefined> {
  await receive(peer, "NEGOTIATE");
  const challenge = new DigestChallenge();
  peer.send(CallId.SASL, SaslMessage.encodeDelimited(offer(service, challenge.bytes)));
  const { auths, token } = await receive(peer, "INITIATE");
  const method = auths[0]?.method;
  if (method === "SIMPLE") return undefined;
  if (method !== "TOKEN") throw unauthorized(NO_KERBEROS);
  const verified = verify(challenge, token, service);
  if (!verified) throw unauthorized("This cluster did not issue that token.", INVALID_TOKEN);
  peer.send(CallId.SASL, SaslMessage.encodeDelimited({ state: "SUCCESS", token: verified.reply }));
  return verified.found.caller;
}

/** Returns the caller, or throws a fatal error. */
export async function shakeHands(preamble: Buffer, peer: Peer, service: Service): Promise<string> {
  const proven = usesSasl(preamble) ? await negotiate(peer, service) : undefined;
  if (proven === undefined && service.tokenNeeded) throw unauthorized(service.tokenNeeded);
  const { userInfo } = ConnectionContext.decode(await peer.expect(CallId.CONTEXT));
  const caller = proven ?? userInfo?.effectiveUser;
  if (!caller) throw unauthorized("The connection names no user.");
  return caller;
}
