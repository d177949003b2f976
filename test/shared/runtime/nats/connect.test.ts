import { expect, test } from "vitest";
import { natsAccess } from "../../../../services/cli/nats-flags.ts";
import { connectNats } from "../../../../shared/runtime/nats/connect.ts";
import { certificate } from "../../../support/certificate.ts";
import { usurp } from "../../../support/cli.ts";
import { connection } from "../../../support/nats.ts";
import { freePorts, outsideServer } from "../../../support/outside-nats.ts";
import { listenTo } from "../../../support/up.ts";

const refusal = (access) => expect(connectNats(access, "test")).rejects;

const tlsServer = (context, { cert, key }) =>
  outsideServer(context, ["--tls", "--tlscert", cert, "--tlskey", key]);

test("each way of failing to connect says what to change", async (context) => {
  const { url } = await outsideServer(context, ["--auth", "secret"]);
  const [closed] = await freePorts(1);
  const notCredentials = import.meta.filename;
  await refusal({ url: `127.0.0.1:${closed}` }).toThrow("nothing listens there");
  await refusal({ url }).toThrow("it wants credentials");
  await refusal({ url: `wrong@${url}` }).toThrow(`nats://${url}: it refused these credentials`);
  await refusal({ url: `100%@${url}` }).toThrow("%25");
  await refusal({ url: `tls://${url}` }).toThrow("does not offer TLS");
  await refusal({ url, creds: notCredentials }).toThrow("holds no JWT");
  await refusal({ url, nkey: notCredentials }).toThrow("holds no NKey seed");
  expect(() => natsAccess({ nats: url, tlscert: notCredentials })).toThrow("--tlskey");
});

test("a certificate must be from a known authority, and for the name or address that was dialled", async (context) => {
  const [forAddress, forName] = [certificate(["IP:127.0.0.1"]), certificate(["DNS:localhost"])];
  const [{ url }, named] = await Promise.all([forAddress, forName].map((files) => tlsServer(context, files)));
  await refusal({ url }).toThrow("Name that with --tlsca");
  await refusal({ url, tlsCa: forName.cert }).toThrow("not from the authority");
  await refusal({ url, tlsCert: forName.cert, tlsKey: forAddress.key }).toThrow("a certificate and its key");

  const byName = (address) => address.replace("127.0.0.1", "localhost");
  await connection({ url, tlsCa: forAddress.cert });
  await connection({ url: byName(named.url), tlsCa: forName.cert });
  await refusal({ url: named.url, tlsCa: forName.cert }).toThrow("does not match");
  await refusal({ url: byName(url), tlsCa: forAddress.cert }).toThrow("does not match");
});

test.for([
  ["IP:127.0.0.1", "waiting for `usurp up`"],
  ["DNS:localhost", "does not match"],
])("a server at an address that demands TLS unasked, as %s, gives: %s", async ([name, words], context) => {
  const files = certificate([name]);
  const { url } = await tlsServer(context, files);
  const role = usurp(["rm", "--nats", `nats://${url}`], {
    all: true,
    env: { NODE_EXTRA_CA_CERTS: files.cert },
  });
  const { says, said } = listenTo(role.all);
  await says(/usurp up|cannot connect/);
  expect(said()).toContain(words);
});

test("one server of a list cannot show another's certificate", async (context) => {
  const files = certificate(["IP:127.0.0.2"]);
  const [{ url }, [closed]] = await Promise.all([tlsServer(context, files), freePorts(1)]);
  // The error is that of whichever was tried last.
  await refusal({ url: `${url},127.0.0.2:${closed}`, tlsCa: files.cert }).toThrow("cannot connect");
});

test("over TLS too, a client tries again well before a cluster that is ending takes it for dead", async (context) => {
  const files = certificate(["IP:127.0.0.1"]);
  const { url } = await tlsServer(context, files);
  const { options } = await connection({ url, tlsCa: files.cert });
  expect(Math.max(...Array.from({ length: 100 }, options.reconnectDelayHandler))).toBeLessThanOrEqual(150);
});
