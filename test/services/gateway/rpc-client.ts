/** Just enough of Hadoop's RPC client to test the gateway without Java. */
import { once } from "node:events";
import { connect } from "node:net";
import { directives, proof, REALM } from "../../../services/gateway/wire/digest-md5.ts";
import { FrameReader, frame } from "../../../services/gateway/wire/frames.ts";
import {
  AuthProtocol,
  CallId,
  ConnectionContext,
  MethodHeader,
  RequestHeader,
  ResponseHeader,
  SaslMessage,
} from "../../../services/gateway/wire/headers.ts";
import { splitDelimited } from "../../../services/gateway/wire/protobuf.ts";

export const preamble = (auth = AuthProtocol.NONE, version = 9) =>
  Buffer.from([...Buffer.from("hrpc"), version, 0, auth]);

export const request = (callId, ...parts) =>
  frame(RequestHeader.encodeDelimited({ kind: "PROTOBUF", callId, clientId: Buffer.alloc(16) }), ...parts);

export const context = (effectiveUser) =>
  request(CallId.CONTEXT, ConnectionContext.encodeDelimited({ userInfo: { effectiveUser } }));

export const sasl = (message) => request(CallId.SASL, SaslMessage.encodeDelimited(message));

/** The connection lasts until its server closes. */
export async function open({ host, port }) {
  const socket = connect(port, host).unref();
  socket.on("error", () => {});
  await once(socket, "connect");
  const reader = new FrameReader(socket[Symbol.asyncIterator]());
  /** The next response's body, or undefined at the end of the connection. An error is thrown. */
  const read = async () => {
    // The limit on a frame is for requests only.
    const length = (await reader.bytes(4))?.readUInt32BE();
    const response = length && (await reader.bytes(length));
    if (!response) return undefined;
    const [encodedHeader, body] = splitDelimited(response, 2);
    const header = ResponseHeader.decode(encodedHeader);
    if (header.status === "SUCCESS") return body;
    throw Object.assign(new Error(`${header.exceptionClass}: ${header.errorMessage}`), header);
  };
  return { socket, read };
}

async function prove({ socket, read }, { identifier, password }) {
  socket.write(Buffer.concat([preamble(AuthProtocol.SASL), sasl({ state: "NEGOTIATE" })]));
  const [auth] = SaslMessage.decode(await read()).auths;
  const exchange = {
    username: identifier.toString("base64"),
    password: password.toString("base64"),
    realm: REALM,
    nonce: directives(auth.challenge).get("nonce"),
    cnonce: "c",
    uri: "/default",
  };
  const response = `username="${exchange.username}",cnonce="c",digest-uri="/default",response=${proof("client", exchange)}`;
  socket.write(sasl({ state: "INITIATE", auths: [auth], token: Buffer.from(response) }));
  await read();
}

/** One function for each method. `credential` is a token, or a user's name for simple authentication. */
export async function client(server, protocol, methods, credential) {
  const connection = await open(server);
  if (typeof credential === "string") connection.socket.write(preamble());
  else await prove(connection, credential);
  connection.socket.write(context(typeof credential === "string" ? credential : "ignored"));
  let callId = 0;
  const calls = Object.entries(methods).map(([method, schemas]) => [
    method,
    async (body = {}) => {
      const name = MethodHeader.encodeDelimited({ method, protocol });
      connection.socket.write(request(callId++, name, schemas.request.encodeDelimited(body)));
      return schemas.response.decode(await connection.read());
    },
  ]);
  return { ...connection, ...Object.fromEntries(calls) };
}
