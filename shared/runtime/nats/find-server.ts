import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";

/** The `nats-server` that a run starts. Debian keeps it in /usr/sbin, which is not on a user's PATH. */
export function findNatsServer(env = process.env): string {
  if (env.USURP_NATS_SERVER) {
    if (existsSync(env.USURP_NATS_SERVER)) return env.USURP_NATS_SERVER;
    throw new Error(`USURP_NATS_SERVER names ${env.USURP_NATS_SERVER}, which does not exist`);
  }
  const cache = join(env.XDG_CACHE_HOME || join(homedir(), ".cache"), "usurp");
  const found = [...(env.PATH ?? "").split(delimiter).filter(Boolean), "/usr/sbin", cache]
    .map((folder) => join(folder, "nats-server"))
    .find((path) => existsSync(path));
  if (found) return found;
  throw new Error(
    "a live run needs nats-server. Install it (`apt install nats-server`, `brew install nats-server`), " +
      "name a running one with --nats URL, or use `usurp sim`, which needs none",
  );
}
