/** submit.ts COMMAND [FIELDS]: a Hadoop client that needs no Java. It submits COMMAND as an AM, and leaves. */
import { readFileSync } from "node:fs";
import { CLIENT_PROTOCOL, clientMethods } from "../../../../services/gateway/schema/client-protocol.ts";
import { client } from "../../gateway/rpc-client.ts";

/** The file has one token, each of whose parts follows a byte that holds its length. */
function readToken(file: string) {
  let rest = readFileSync(file).subarray("HDTS\0\x01".length);
  const [, identifier, password, , service] = Array.from({ length: 5 }, () => {
    const part = rest.subarray(1, 1 + rest[0]);
    rest = rest.subarray(1 + part.length);
    return part;
  });
  const [host, port] = `${service}`.split(":");
  return { identifier, password, host, port };
}

// The connection alone does not keep the process alive.
setInterval(() => {}, 1000);
const token = readToken(`${process.env.HADOOP_CONF_DIR}/../client.token`);
const rm = await client(token, CLIENT_PROTOCOL, clientMethods, token);
const { applicationId } = await rm.getNewApplication();
const amLaunchContext = { command: [process.argv[2]] };
await rm.submitApplication({
  context: {
    applicationId,
    resource: { memory: 1024, vcores: 1 },
    amLaunchContext,
    ...JSON.parse(process.argv[3] ?? "{}"),
  },
});
process.exit();
