/** One client's connection. Whatever it sends, the worst that follows is that it is closed. */
import { once } from "node:events";
import type { Socket } from "node:net";
import { ownValue } from "../../../shared/own-value.ts";
import { FrameReader, frame } from "./frames.ts";
import { type Peer, shakeHands } from "./handshake.ts";
import { CallId, MethodHeader, PREAMBLE_BYTES, RequestHeader, ResponseHeader, VERSION } from "./headers.ts";
import { delimited, type Read, splitDelimited } from "./protobuf.ts";
import { malformed, RemoteError } from "./remote-error.ts";
import type { Method, Service, Session } from "./service.ts";

/** How long a client may fall silent in the middle of its handshake, or linger after a fatal error. */
const HANDSHAKE_TIMEOUT_MS = 60_000;
/** A Java client has one call under way for each of its threads. */
const MAX_OPEN_CALLS = 1000;

type Header = Pick<Read<typeof RequestHeader>, "callId"> & Partial<Read<typeof RequestHeader>>;

export class Connection implements Peer {
  readonly #socket: Socket;
  readonly #service: Service;
  readonly #reader: FrameReader;
  readonly #chunks: AsyncIterator<Buffer>;
  readonly #closed = new AbortController();
  #openCalls = 0;

  constructor(socket: Socket, service: Service) {
    this.#socket = socket;
    this.#service = service;
    this.#chunks = socket[Symbol.asyncIterator]();
    this.#reader = new FrameReader(this.#chunks);
    socket.on("error", () => socket.destroy());
    socket.on("timeout", () => socket.destroy());
    socket.on("close", () => this.#closed.abort());
  }

  /** Resolves once the connection has closed. */
  async serve(): Promise<void> {
    try {
      this.#socket.setTimeout(HANDSHAKE_TIMEOUT_MS);
      const caller = await shakeHands(whole(await this.#reader.bytes(PREAMBLE_BYTES)), this, this.#service);
      this.#socket.setTimeout(0);
      await this.#serveCalls({ caller, signal: this.#closed.signal });
    } catch (error) {
      this.#refuse({ callId: CallId.NONE }, error instanceof RemoteError ? error : malformed(String(error)));
    }
    await this.#discardInput().catch(() => this.#socket.destroy());
  }

  async expect(callId: number): Promise<Uint8Array> {
    const { header, parts } = await this.#next();
    if (header.callId !== callId)
      throw malformed(`Call ${header.callId} came before the handshake was over.`);
    return whole(parts[0]);
  }

  send(callId: number, body: Buffer): void {
    this.#write(ResponseHeader.encodeDelimited({ callId, status: "SUCCESS" }), body);
  }

  async #next() {
    const [header, ...parts] = splitDelimited(whole(await this.#reader.frame()), 3);
    return { header: RequestHeader.decode(whole(header)), parts };
  }

  async #serveCalls(session: Session): Promise<void> {
    while (this.#socket.writable) {
      if (this.#socket.writableNeedDrain) await once(this.#socket, "drain", { signal: session.signal });
      const { header, parts } = await this.#next();
      if (header.callId === CallId.PING) continue;
      if (header.callId < 0) throw malformed(`Unknown call id ${header.callId}.`);
      if (header.kind !== "PROTOBUF") {
        throw malformed("Only protobuf calls are served.", "FATAL_UNSUPPORTED_SERIALIZATION");
      }
      if (this.#openCalls === MAX_OPEN_CALLS) throw malformed(`Over ${MAX_OPEN_CALLS} calls are under way.`);
      void this.#answer(header, MethodHeader.decode(whole(parts[0])), whole(parts[1]), session);
    }
  }

  async #answer(header: Header, name: Read<typeof MethodHeader>, request: Uint8Array, session: Session) {
    this.#openCalls++;
    try {
      const response = await findMethod(this.#service, name)(request, session);
      this.#write(ResponseHeader.encodeDelimited({ ...header, status: "SUCCESS" }), delimited(response));
    } catch (error) {
      const unforeseen = () => new RemoteError("org.apache.hadoop.ipc.RpcServerException", String(error));
      this.#refuse(header, error instanceof RemoteError ? error : unforeseen());
    }
    this.#openCalls--;
  }

  #refuse(header: Header, { fatal, javaClass, message, code }: RemoteError): void {
    this.#write(
      ResponseHeader.encodeDelimited({
        ...header,
        status: fatal ? "FATAL" : "ERROR",
        version: VERSION,
        exceptionClass: javaClass,
        errorMessage: message,
        errorCode: code,
      }),
    );
    if (!fatal) return;
    this.#closed.abort();
    this.#socket.setTimeout(HANDSHAKE_TIMEOUT_MS).end();
  }

  #write(...parts: Buffer[]): void {
    if (this.#socket.writable) this.#socket.write(frame(...parts));
  }

  /** Closing with input unread would reset the connection, and the client might never see our reason. */
  async #discardInput(): Promise<void> {
    while (!(await this.#chunks.next()).done);
  }
}

function whole<Part>(part: Part | undefined): Part {
  if (part === undefined) throw malformed("The frame is cut short.");
  return part;
}

function findMethod(service: Service, { protocol, method }: Read<typeof MethodHeader>): Method {
  if (protocol !== service.protocol) {
    throw new RemoteError(
      "org.apache.hadoop.ipc.RpcNoSuchProtocolException",
      `Unknown protocol: ${protocol}`,
      "ERROR_NO_SUCH_PROTOCOL",
    );
  }
  const found = ownValue(service.methods, method);
  if (found) return found;
  throw new RemoteError(
    "org.apache.hadoop.ipc.RpcNoSuchMethodException",
    `Unknown method ${method} called on ${protocol} protocol.`,
    "ERROR_NO_SUCH_METHOD",
  );
}
