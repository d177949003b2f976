import { afterAll, onTestFinished } from "vitest";
import { connectNats } from "../../shared/runtime/nats/connect.ts";
import { NatsServer } from "../../shared/runtime/nats/server.ts";

/** A real server for the tests of one file. */
export async function natsServer() {
  const server = await NatsServer.start();
  afterAll(() => server.close());
  return server;
}

/** A connection that closes when the test ends. */
export async function connection(access) {
  const opened = await connectNats(access, "test");
  onTestFinished(() => opened.close());
  return opened;
}

/** Options for `expect.poll` and `vi.waitFor` that a busy machine can meet. */
export const PATIENTLY = { timeout: 60_000, interval: 20 };
