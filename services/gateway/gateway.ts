/** Hadoop's own RPC in front of a live cluster. It translates calls, and decides nothing. */
import { mkdir, writeFile } from "node:fs/promises";
import { userInfo } from "node:os";
import { join, resolve } from "node:path";
import { isFinal } from "../../shared/protocol/states.ts";
import { amService } from "./am-service.ts";
import { clientService } from "./client-service.ts";
import type { Cluster } from "./cluster.ts";
import { writeConfDir } from "./conf-dir.ts";
import { hostOfNumber, RM_HOST } from "./hosts.ts";
import { nmService } from "./nm-service.ts";
import { Nodes } from "./nodes.ts";
import type { Site } from "./site.ts";
import { withToken } from "./token-file.ts";
import { Tokens } from "./tokens.ts";
import { listen } from "./wire/listener.ts";

export interface GatewayOptions {
  /** Must not exist yet. It is made private to this user. */
  folder: string;
  /** Whether the NMs run commands. If so, only a client that can read the folder is served. */
  allowExec: boolean;
  /** The dashboard's host and port. */
  webAddress?: string;
}

export interface Gateway {
  readonly confDir: string;
  close(): Promise<void>;
}

async function checkLoopback(site: Site): Promise<void> {
  const host = hostOfNumber(1);
  const listener = await listen(amService(site), host, 0).catch((cause) => {
    const advice = `On macOS, run \`sudo ifconfig lo0 alias ${host}\`, and likewise for each further node.`;
    throw new Error(`The first node cannot listen on ${host}. ${advice}`, { cause });
  });
  await listener.close();
}

async function writeClientToken({ tokens }: Site, folder: string, port: number): Promise<string> {
  const file = join(folder, "client.token");
  const token = tokens.forClient(userInfo().username, { host: RM_HOST, port });
  await writeFile(file, withToken(token), { mode: 0o600, flag: "wx" });
  return file;
}

export async function serveHadoop(cluster: Cluster, options: GatewayOptions): Promise<Gateway> {
  const folder = resolve(options.folder);
  const confDir = join(folder, "conf");
  const nodes = new Nodes(cluster, (nm, nodeId) => nmService(site, nm, nodeId));
  const { allowExec, webAddress } = options;
  const site: Site = { cluster, tokens: new Tokens(), nodes, confDir, allowExec, idleApps: new Set() };
  await checkLoopback(site);
  await mkdir(confDir, { recursive: true, mode: 0o700 });

  const clients = await listen(clientService(site), RM_HOST, 0);
  const ams = await listen(amService(site), RM_HOST, 0);
  nodes.port = ams.port;
  await writeConfDir(confDir, {
    clientPort: clients.port,
    amPort: ams.port,
    webAddress,
    nodes: cluster.scenario.nodes,
    tokenFile: allowExec ? await writeClientToken(site, folder, clients.port) : undefined,
  });
  const stopListening = cluster.onEvent((event) => {
    if (event.type === "app" && isFinal(event.state)) site.idleApps.delete(event.app);
  });
  return {
    confDir,
    async close() {
      stopListening();
      await Promise.all([clients.close(), ams.close()]);
      await nodes.close();
    },
  };
}
