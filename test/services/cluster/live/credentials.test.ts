/** A whole cluster on a server that demands each kind of credential which is a file. */
import { join } from "node:path";
import { nkeys } from "nats";
import { expect, test } from "vitest";
import { certificate } from "../../../support/certificate.ts";
import { scratch, usurp } from "../../../support/cli.ts";
import { CLEAN } from "../../../support/live.ts";
import { PATIENTLY } from "../../../support/nats.ts";
import { outsideServer } from "../../../support/outside-nats.ts";
import { startUp } from "../../../support/up.ts";

const SCENARIO = { cluster: { nodes: "1x4GB" }, apps: [{ tasks: [{ duration: "1s" }] }] };
/** As docs/cluster.md lists them. */
const allow = ["usurp.>", "usurp-internal.>", "usurp-join.>", "_INBOX.>", "$JS.API.>"];

const base64 = (bytes) => Buffer.from(bytes).toString("base64url");
const seedOf = (key) => Buffer.from(key.getSeed()).toString();
const fileOf = (text) => join(scratch({ file: text }), "file");

function jwt(issuer, subject, nats) {
  const claims = { iss: issuer.getPublicKey(), sub: subject.getPublicKey(), nats: { version: 2, ...nats } };
  const signed = [{ typ: "JWT", alg: "ed25519-nkey" }, claims]
    .map((part) => base64(JSON.stringify(part)))
    .join(".");
  return `${signed}.${base64(issuer.sign(Buffer.from(signed)))}`;
}

function creds() {
  const [operator, user] = [nkeys.createOperator(), nkeys.createUser()];
  const [system, account] = [nkeys.createAccount(), nkeys.createAccount()];
  const unlimited = { subs: -1, data: -1, payload: -1 };
  const limits = { ...unlimited, conn: -1, mem_storage: -1, disk_storage: -1, streams: -1, consumer: -1 };
  const config = {
    operator: jwt(operator, operator, { type: "operator" }),
    system_account: system.getPublicKey(),
    resolver: "MEMORY",
    resolver_preload: {
      [system.getPublicKey()]: jwt(operator, system, { type: "account" }),
      [account.getPublicKey()]: jwt(operator, account, { type: "account", limits }),
    },
  };
  const token = jwt(account, user, { type: "user", ...unlimited, pub: { allow }, sub: { allow } });
  const block = (name, text) => `-----BEGIN ${name}-----\n${text}\n------END ${name}------\n\n`;
  return {
    config,
    flags: ["--creds", fileOf(block("NATS USER JWT", token) + block("USER NKEY SEED", seedOf(user)))],
  };
}

function nkey() {
  const user = nkeys.createUser();
  const users = [{ nkey: user.getPublicKey(), permissions: { publish: allow, subscribe: allow } }];
  return { config: { authorization: { users } }, flags: ["--nkey", fileOf(`${seedOf(user)}\n`)] };
}

function clientCertificate() {
  const [server, client] = [certificate(["IP:127.0.0.1"]), certificate(["DNS:usurp"])];
  return {
    config: { tls: { cert_file: server.cert, key_file: server.key, ca_file: client.cert, verify: true } },
    flags: ["--tlsca", server.cert, "--tlscert", client.cert, "--tlskey", client.key],
  };
}

test.for(Object.entries({ creds, nkey, clientCertificate }))(
  "%s lets in a run, a cluster that stays up, and its roles",
  async ([, make], context) => {
    const { config, flags } = make();
    const { url } = await outsideServer(context, ["-js", "-c", fileOf(JSON.stringify(config, null, 1))]);
    const nats = ["--nats", url, ...flags];
    const cwd = scratch({ "s.yaml": JSON.stringify(SCENARIO) });
    const { stdout, stderr } = await usurp(["run", "s.yaml", "--speed", "10", "--json", ...nats], { cwd });
    expect(JSON.parse(stdout || "{}"), stderr).toMatchObject({ ...CLEAN, apps: { succeeded: 1 } });

    for (const role of ["rm", "nm"]) usurp([role, "--name", role, ...nats]);
    const cluster = await startUp(SCENARIO, ["--remote", "--speed", "10", ...nats]);
    await expect.poll(cluster.status, PATIENTLY).toMatchObject({ progress: { apps: { succeeded: 1 } } });
    expect(await cluster.stop()).toMatchObject(CLEAN);
  },
);
