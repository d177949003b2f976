import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { proof } from "../../../services/gateway/wire/digest-md5.ts";
import { frame, MAX_FRAME_BYTES } from "../../../services/gateway/wire/frames.ts";
import { AuthProtocol, CallId, MethodHeader, SaslMessage } from "../../../services/gateway/wire/headers.ts";
import { listen } from "../../../services/gateway/wire/listener.ts";
import { delimited, field, message, required, string } from "../../../services/gateway/wire/protobuf.ts";
import { implement } from "../../../services/gateway/wire/service.ts";
import { client, context, open, preamble, request, sasl } from "./rpc-client.ts";

const Text = message({ text: required(1, string) });
const Greeting = message({ text: field(1, string), caller: field(2, string) });
const methods = { greet: { request: Text, response: Greeting }, hang: { request: Text, response: Text } };
const TOKEN = { identifier: Buffer.from("carol"), password: Buffer.from("right") };
const hung = [];

async function serve(tokenNeeded) {
  const service = {
    protocol: "Greeter",
    tokenNeeded,
    lookUp: (identifier) => ({ caller: identifier.toString(), password: TOKEN.password }),
    methods: implement(methods, {
      greet: async ({ text }, { caller }) => ({ text, caller }),
      hang: (_, { signal }) => new Promise(() => hung.push(signal)),
    }),
  };
  const listener = await listen(service, "127.0.0.1", 0);
  afterAll(() => listener.close());
  return { host: "127.0.0.1", port: listener.port };
}

const server = await serve(undefined);
const guarded = await serve("Bring a token.");

const hello = Buffer.concat([preamble(), context("alice")]);
const call = (method, body) =>
  request(0, MethodHeader.encodeDelimited({ method, protocol: "Greeter" }), body);
const greet = call("greet", Text.encodeDelimited({ text: "hi" }));

describe("a call", () => {
  test("is answered however the network cuts it up, and pings are passed over", async () => {
    const { socket, read } = await open(server);
    socket.setNoDelay();
    for (const byte of Buffer.concat([hello, request(CallId.PING), greet])) {
      await new Promise((written) => socket.write(Buffer.of(byte), () => setImmediate(written)));
    }
    expect(Greeting.decode(await read())).toEqual({ text: "hi", caller: "alice" });
  });

  test("that waits holds up no other, and is abandoned when its connection closes", async () => {
    const { socket, read } = await open(server);
    socket.write(Buffer.concat([hello, call("hang", Text.encodeDelimited({ text: "" })), greet]));
    expect(Greeting.decode(await read()).text).toBe("hi");
    expect(hung.at(-1).aborted).toBe(false);
    socket.destroy();
    await expect.poll(() => hung.at(-1).aborted).toBe(true);
  });

  test.each(["missing", "constructor", "__proto__"])(
    "to %s gets Hadoop's unknown-method error",
    async (name) => {
      const { socket, read } = await open(server);
      socket.write(Buffer.concat([hello, call(name, Text.encodeDelimited({ text: "" })), greet]));
      await expect(read()).rejects.toThrow(
        `org.apache.hadoop.ipc.RpcNoSuchMethodException: Unknown method ${name} called on Greeter protocol.`,
      );
      expect(Greeting.decode(await read()).text).toBe("hi");
    },
  );

  test("to another protocol is refused", async () => {
    const other = await client(server, "Other", methods, "alice");
    await expect(other.greet({ text: "" })).rejects.toMatchObject({ errorCode: "ERROR_NO_SUCH_PROTOCOL" });
  });
});

describe("bad input closes its own connection, and no other", () => {
  const tooLong = Buffer.alloc(4);
  tooLong.writeUInt32BE(MAX_FRAME_BYTES + 1);

  test.each([
    ["HTTP", [Buffer.from("GET / HTTP/1.1\r\n\r\n")], /speaks Hadoop RPC/],
    ["an older version", [preamble(AuthProtocol.NONE, 8)], /RPC\$VersionMismatch/],
    ["an unknown way to authenticate", [preamble(7)], /Unknown authentication protocol/],
    ["a call before the handshake", [preamble(), greet], /before the handshake/],
    ["a context with no user", [preamble(), context("")], /names no user/],
    ["a second context", [hello, context("root")], /Unknown call id/],
    ["an oversized frame", [hello, tooLong], /over the limit/],
    ["a negative length", [hello, Buffer.from([255, 255, 255, 255])], /over the limit/],
    ["an empty frame", [hello, frame()], /cut short/],
    ["a header longer than its frame", [hello, frame(Buffer.from([100, 1]))], /out of range/],
    ["a call with no body", [hello, call("greet", Buffer.alloc(0))], /cut short/],
    ["a body that does not fit", [hello, call("greet", delimited(Buffer.from([10, 99])))], /cannot be read/],
    [
      "a flood of calls",
      [hello, ...Array(1001).fill(call("hang", Text.encodeDelimited({ text: "" })))],
      /under way/,
    ],
  ])("%s", async (_, bytes, reason) => {
    const bystander = await client(server, "Greeter", methods, "bob");
    const { socket, read } = await open(server);
    socket.write(Buffer.concat(bytes));
    await expect(read()).rejects.toMatchObject({ status: "FATAL", message: expect.stringMatching(reason) });
    expect(await read()).toBeUndefined();
    expect(await bystander.greet({ text: "still here" })).toEqual({ text: "still here", caller: "bob" });
  });

  test("a conversation that is damaged, or cut short, anywhere", async () => {
    const bystander = await client(server, "Greeter", methods, "bob");
    const viaSasl = [preamble(AuthProtocol.SASL), sasl({ state: "NEGOTIATE" })];
    const simple = sasl({ state: "INITIATE", auths: [{ method: "SIMPLE", mechanism: "" }] });
    const whole = Buffer.concat([...viaSasl, simple, context("alice"), greet]);
    const position = fc.nat(whole.length - 1);
    const damage = fc.array(fc.tuple(position, fc.nat(255)), { maxLength: 3 });
    const survives = fc.asyncProperty(position, damage, async (lost, changes) => {
      const bytes = Buffer.from(whole);
      for (const [at, value] of changes) bytes[at] = value;
      const { socket, read } = await open(server);
      socket.end(bytes.subarray(0, whole.length - lost));
      while (await read().catch((error) => error.status));
      expect((await bystander.greet({ text: "" })).caller).toBe("bob");
    });
    await fc.assert(survives, { seed: 7, numRuns: 300 });
  });
});

describe("tokens", () => {
  test("DIGEST-MD5 gives the figures of the example in RFC 2831", () => {
    const exchange = {
      username: "chris",
      realm: "elwood.innosoft.com",
      password: "secret",
      nonce: "OA6MG9tEQGm2hh",
      cnonce: "OA6MHXh6VqTrRk",
      uri: "imap/elwood.innosoft.com",
    };
    expect(proof("client", exchange)).toBe("d388dad90d4bbd760a152321f2143af7");
    expect(proof("server", exchange)).toBe("ea40f60335c427b5527b84dbabcdfffd");
  });

  test("the token says who is calling, whatever the context claims", async () => {
    const carol = await client(guarded, "Greeter", methods, TOKEN);
    expect((await carol.greet({ text: "" })).caller).toBe("carol");
  });

  test("a wrong password is refused", async () => {
    const wrong = { ...TOKEN, password: Buffer.from("wrong") };
    await expect(client(guarded, "Greeter", methods, wrong)).rejects.toThrow("SecretManager$InvalidToken");
  });

  test("where one is needed, simple authentication is refused", async () => {
    const alice = await client(guarded, "Greeter", methods, "alice");
    await expect(alice.greet({ text: "" })).rejects.toThrow("AccessControlException: Bring a token.");
  });

  test.each([
    ["SIMPLE", /Bring a token/],
    ["KERBEROS", /usurp does not support Kerberos/],
  ])("a client that insists on %s is told why not", async (method, reason) => {
    const { socket, read } = await open(guarded);
    socket.write(Buffer.concat([preamble(AuthProtocol.SASL), sasl({ state: "NEGOTIATE" })]));
    const offered = SaslMessage.decode(await read()).auths.map((auth) => auth.method);
    expect(offered).toEqual(["TOKEN", expect.stringMatching(reason)]);
    socket.write(sasl({ state: "INITIATE", auths: [{ method, mechanism: "" }] }));
    await expect(read()).rejects.toThrow(reason);
  });
});
