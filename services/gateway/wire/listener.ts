import { once } from "node:events";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { Connection } from "./connection.ts";
import type { Service } from "./service.ts";

const MAX_CONNECTIONS = 1000;

export interface Listener {
  readonly port: number;
  /** Cuts every connection. */
  close(): Promise<void>;
}

/** Port 0 picks a free one. */
export async function listen(service: Service, host: string, port: number): Promise<Listener> {
  const sockets = new Set<Socket>();
  const server = createServer({ noDelay: true }, async (socket) => {
    sockets.add(socket);
    await new Connection(socket, service).serve();
    sockets.delete(socket);
  });
  server.maxConnections = MAX_CONNECTIONS;
  await once(server.listen(port, host), "listening");
  // Failing to accept one connection is no reason to stop.
  server.on("error", () => {});
  return {
    port: (server.address() as AddressInfo).port,
    async close() {
      const closed = once(server.close(), "close");
      for (const socket of sockets) socket.destroy();
      await closed;
    },
  };
}
