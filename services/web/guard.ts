/** Keeps other web sites, which can make a visitor's browser call any address, away from the cluster. */
import { isIP } from "node:net";
import type { MiddlewareHandler } from "hono";
import { RestError } from "./rest/rest-error.ts";

/**
 * A site that points its own name at this machine (DNS rebinding) shares our origin, but still sends that
 * name as the Host. So the Host must be an address, `localhost`, or a name that the user has vouched for.
 */
export function knownHostsOnly(names: readonly string[]): MiddlewareHandler {
  const known = new Set(["localhost", ...names.map((name) => name.toLowerCase())]);
  return (context, next) => {
    const { hostname } = new URL(context.req.url);
    if (known.has(hostname) || isIP(hostname.replace(/^\[|\]$/g, ""))) return next();
    throw new RestError(
      403,
      `This server does not answer to ${hostname}. Start it with --allow-host ${hostname}.`,
    );
  };
}

/** A browser names the calling page's origin on every POST and PUT. Other clients send none, and pass. */
export const sameOriginWritesOnly: MiddlewareHandler = ({ req }, next) => {
  if (req.method === "GET" || req.method === "HEAD") return next();
  const origin = req.header("Origin");
  if (origin !== undefined && origin.replace(/^https?:\/\//, "") !== new URL(req.url).host) {
    throw new RestError(403, "Another site may not change this cluster.");
  }
  // No form can send JSON, and no script can without a permission that this server never gives.
  if (!/^application\/json\b/i.test(req.header("Content-Type") ?? "application/json")) {
    throw new RestError(415, "Send Content-Type: application/json.");
  }
  return next();
};
