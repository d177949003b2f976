/** SASL DIGEST-MD5 (RFC 2831) as Hadoop uses it: a token's identifier is the name, and nothing is wrapped. */
import { createHash, randomBytes, timingSafeEqual } from "node:crypto";

export const REALM = "default";

export interface Exchange {
  username: string;
  realm: string;
  password: string;
  nonce: string;
  cnonce: string;
  uri: string;
}

const md5 = (data: string | Buffer) => createHash("md5").update(data).digest();
const hex = (data: string | Buffer) => md5(data).toString("hex");

/** What the client, or the server, sends to show that it knows the password. */
export function proof(side: "client" | "server", exchange: Exchange): string {
  const { username, realm, password, nonce, cnonce, uri } = exchange;
  const session = Buffer.concat([
    md5(`${username}:${realm}:${password}`),
    Buffer.from(`:${nonce}:${cnonce}`),
  ]);
  const target = `${side === "client" ? "AUTHENTICATE" : ""}:${uri}`;
  return hex(`${hex(session)}:${nonce}:00000001:${cnonce}:auth:${hex(target)}`);
}

export function directives(text: Buffer): Map<string, string> {
  const pairs = text.toString().split(",");
  return new Map(
    pairs.map((pair) => {
      const equals = pair.indexOf("=");
      return [pair.slice(0, equals).trim(), pair.slice(equals + 1).replaceAll('"', "")];
    }),
  );
}

export function sameBytes(one: Buffer, other: Buffer): boolean {
  return one.length === other.length && timingSafeEqual(one, other);
}

/** The server's side of one handshake. */
export class DigestChallenge {
  readonly #nonce = randomBytes(24).toString("base64");

  get bytes(): Buffer {
    return Buffer.from(`realm="${REALM}",nonce="${this.#nonce}",qop="auth",charset=utf-8,algorithm=md5-sess`);
  }

  /** Returns our own proof and what `lookUp` found, or undefined if the client does not know the password. */
  verify<Found extends { password: Buffer }>(response: Buffer, lookUp: (identifier: Buffer) => Found) {
    const given = directives(response);
    const text = (name: string) => given.get(name) ?? "";
    const found = lookUp(Buffer.from(text("username"), "base64"));
    const exchange = {
      username: text("username"),
      realm: REALM,
      password: found.password.toString("base64"),
      nonce: this.#nonce,
      cnonce: text("cnonce"),
      uri: text("digest-uri"),
    };
    if (!sameBytes(Buffer.from(text("response")), Buffer.from(proof("client", exchange)))) return undefined;
    return { found, reply: Buffer.from(`rspauth=${proof("server", exchange)}`) };
  }
}
