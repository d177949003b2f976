/** An outside AM that copies a reply's clock into its requests, and sends a burst of them. */
import { Packr } from "msgpackr";
import { connect } from "nats";

const { env } = process;
const packr = new Packr({ useRecords: false });
const nats = await connect({
  servers: env.USURP_NATS_URL,
  user: env.USURP_NATS_USER,
  pass: env.USURP_NATS_PASSWORD,
  inboxPrefix: env.USURP_INBOX,
});
let n = 0;

async function call(name, body) {
  const subject = `${env.USURP_SUBJECT}.rm.${env.USURP_ATTEMPT}.${name}`;
  const reply = await nats.request(subject, packr.pack({ n: ++n, t: 0, body }), { timeout: 10_000 });
  return packr.unpack(reply.data).body;
}

await call("registerApplicationMaster", {});
await Promise.all(Array.from({ length: 20 }, () => call("allocate", { responseId: 0 })));
await call("finishApplicationMaster", { finalApplicationStatus: "SUCCEEDED" });
await nats.close();
