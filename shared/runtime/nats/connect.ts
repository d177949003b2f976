import { readFileSync } from "node:fs";
import {
  type ConnectionOptions,
  connect,
  credsAuthenticator,
  ErrorCode,
  type NatsConnection,
  type NatsError,
  nkeyAuthenticator,
} from "nats";
import { NodeTransport } from "nats/lib/src/node_transport.js";
import { InputError } from "../../scenario/input-error.ts";
import { within } from "../within.ts";
import { whyNotConnected } from "./connect-advice.ts";

export type { NatsConnection };

/** How to reach a server. Plain data, so that it can be handed to a child process. */
export interface NatsAccess {
  /** One URL, or several with commas between. It may hold `user:password@` or `token@`. */
  url: string;
  user?: string | undefined;
  password?: string | undefined;
  token?: string | undefined;
  /** Paths of files, from here on. */
  creds?: string | undefined;
  nkey?: string | undefined;
  tlsCa?: string | undefined;
  tlsCert?: string | undefined;
  tlsKey?: string | undefined;
}

function parseUrl(text: string): URL {
  const url = URL.parse(text.includes("://") ? text.trim() : `nats://${text.trim()}`);
  if (url?.hostname && ["nats:", "tls:"].includes(url.protocol)) return url;
  throw new InputError("--nats takes a URL such as nats://host:4222 or tls://host:4222");
}

function decodeSecret(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    throw new InputError(
      "a % in the URL of --nats must be written %25. --password and --token take any text",
    );
  }
}

/** The servers' URLs, with any secret taken out of them and put beside them. */
export function resolveAccess(access: NatsAccess): NatsAccess {
  const urls = access.url.split(",").map(parseUrl);
  const url = urls.map(({ protocol, host }) => `${protocol}//${host}`).join(",");
  const secret = urls.find(({ username }) => username);
  if (!secret) return { ...access, url };
  const [user, password] = [secret.username, secret.password].map(decodeSecret);
  return password ? { ...access, url, user, password } : { ...access, url, token: user };
}

// Left alone, the client checks a server that it reaches by address against the name `localhost`. Its `tls` option
// cannot mend that, since giving one rules out plain servers. Node goes by `host` only if no name was dialled.
const { startTLS } = NodeTransport.prototype;
NodeTransport.prototype.startTLS = function (this: NodeTransport) {
  const tls = { ...this.options.tls, host: this.socket.remoteAddress };
  this.options = { ...this.options, tls };
  return startTLS.call(this);
};

function connectionOptions(access: NatsAccess): ConnectionOptions {
  const { url, user, password: pass, token, creds, nkey, tlsCa, tlsCert, tlsKey } = access;
  const needsTls = url.includes("tls://") || tlsCa || tlsCert;
  const tls = { caFile: tlsCa, certFile: tlsCert, keyFile: tlsKey };
  return {
    servers: url.split(",").map((server) => new URL(server).host),
    user,
    pass,
    token,
    ...(creds && { authenticator: credsAuthenticator(readFileSync(creds)) }),
    ...(nkey && { authenticator: nkeyAuthenticator(Buffer.from(readFileSync(nkey, "utf8").trim())) }),
    ...(needsTls && { tls }),
    maxReconnectAttempts: -1,
    reconnectTimeWait: 100,
    reconnectJitter: 50,
    reconnectJitterTLS: 50,
    pingInterval: 5000,
    // A stack trace for each request costs more than the request.
    noAsyncTraces: true,
  };
}

/** The connection then outlasts any outage. What is published during one is lost in silence. */
export async function connectNats(
  access: NatsAccess,
  name: string,
  { waitOnFirstConnect = false } = {},
): Promise<NatsConnection> {
  const resolved = resolveAccess(access);
  // A server that reloads can leave a new client hanging. One that will try again need not wait long.
  const timeout = waitOnFirstConnect ? 2000 : 10_000;
  for (let tries = 1; ; tries++) {
    try {
      return await connect({ ...connectionOptions(resolved), name, waitOnFirstConnect, timeout });
    } catch (cause) {
      // A server that reloads its users turns away whoever is connecting at that moment.
      if ((cause as NatsError).code === ErrorCode.AuthorizationViolation && tries < 3) continue;
      const why = whyNotConnected(cause as NatsError, resolved);
      throw new Error(`cannot connect to NATS at ${resolved.url}: ${why}`, { cause });
    }
  }
}

/** After this, the server has all that we sent and we have all that it sent, unless it is down. */
export async function roundTrip(connection: NatsConnection): Promise<void> {
  await within(
    1000,
    connection.flush().catch(() => {}),
  );
}
