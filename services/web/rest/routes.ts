/** The ResourceManager's REST API, below `/ws/v1/cluster`. */

import { type Context, Hono } from "hono";
import * as z from "zod";
import { TO_FIRST_MISTAKE } from "../../../shared/first-mistake.ts";
import { byNumberedName } from "../../../shared/format/names.ts";
import { AppState, NodeState } from "../../../shared/protocol/records.ts";
import type { ApplicationReport } from "../../../shared/protocol/reports.ts";
import type { Revision } from "../../../shared/scenario/model.ts";
import type { WebCluster } from "../web-cluster.ts";
import { appInfos, attemptInfo, hasEnded } from "./app-info.ts";
import { capacityInfo } from "./capacity-info.ts";
import { clusterInfo, clusterMetrics, nodeInfo } from "./cluster-info.ts";
import { fairInfo } from "./fair-info.ts";
import { choices, listed, matchingApps } from "./filters.ts";
import { RestError } from "./rest-error.ts";
import { Rm } from "./rm.ts";
import { appOfSubmission, RestSubmission } from "./submission.ts";
import { listOf, resourceInfo } from "./values.ts";

/** Hadoop's name for a caller who gives none. */
const ANONYMOUS = "dr.who";

const Kill = z.object({ state: z.literal("KILLED"), diagnostics: z.string().max(10_000).optional() });

const urlOf = (context: Context) => new URL(context.req.url);
const userOf = (context: Context) => context.req.query("user.name") || ANONYMOUS;

async function bodyOf<Body>(context: Context, schema: z.ZodType<Body>): Promise<Body> {
  const json = await context.req.json().catch((error: Error) => {
    throw error instanceof SyntaxError ? new RestError(400, `The body is not JSON: ${error.message}`) : error;
  });
  const { data, error } = schema.safeParse(json, TO_FIRST_MISTAKE);
  if (error)
    throw new RestError(
      400,
      error.issues.map(({ path, message }) => `${path.join(".") || "The body"}: ${message}`).join("; "),
    );
  return data;
}

/** `revision` gives the settings now in force. */
export function restRoutes(cluster: WebCluster, revision: () => Revision): Hono {
  const rm = new Rm(cluster);
  return new Hono()
    .route("/", clusterRoutes(rm, revision))
    .route("/nodes", nodeRoutes(rm))
    .route("/apps", appRoutes(rm))
    .route("/apps", changeRoutes(rm, cluster));
}

function clusterRoutes(rm: Rm, revision: () => Revision): Hono {
  const report = () => rm.call("getCluster", { queues: [] });
  return new Hono()
    .on("GET", ["/", "/info"], async (c) => c.json({ clusterInfo: clusterInfo(await report()) }))
    .get("/metrics", async (c) => c.json({ clusterMetrics: clusterMetrics(await report()) }))
    .get("/scheduler", async (c) => {
      const cluster = await rm.call("getCluster", {});
      const info = cluster.scheduler === "fair" ? fairInfo : capacityInfo;
      return c.json({ scheduler: { schedulerInfo: info(cluster, revision(), rm.unixMs(cluster.nowMs)) } });
    })
    .get("/appstatistics", async (c) => {
      const query = urlOf(c).searchParams;
      const apps = await matchingApps(query, rm);
      const type = listed(query, "applicationTypes")?.join().toLowerCase() ?? "*";
      const statItem = (choices(AppState.options, listed(query, "states")) ?? AppState.options).map(
        (state) => ({
          state,
          type,
          count: apps.filter((app) => app.state === state).length,
        }),
      );
      return c.json({ appStatInfo: { statItem } });
    });
}

function nodeRoutes(rm: Rm): Hono {
  return new Hono()
    .get("/", async (c) => {
      const states = choices(NodeState.options, listed(urlOf(c).searchParams, "states")) ?? NodeState.options;
      const nodes = (await rm.nodes()).filter(({ state }) => states.includes(state));
      nodes.sort((one, other) => byNumberedName(one.nodeId, other.nodeId));
      return c.json({
        nodes: listOf(
          "node",
          nodes.map((node) => nodeInfo(node, rm)),
        ),
      });
    })
    .get("/:id", async (c) => {
      const id = c.req.param("id");
      const [node] = (await rm.call("getClusterNodes", { nodeId: id.replace(/:0$/, "") })).nodes;
      if (!node) throw new RestError(404, `There is no node ${id}.`);
      return c.json({ node: nodeInfo(node, rm) });
    });
}

function appRoutes(rm: Rm): Hono {
  const infos = async (c: Context, apps: ApplicationReport[]) =>
    appInfos(
      apps,
      await rm.call("getCluster", { queues: [...new Set(apps.map(({ queue }) => queue))] }),
      rm,
      urlOf(c).origin,
    );
  return new Hono()
    .get("/", async (c) =>
      c.json({ apps: listOf("app", await infos(c, await matchingApps(urlOf(c).searchParams, rm))) }),
    )
    .get("/:id", async (c) => c.json({ app: (await infos(c, [await rm.app(c.req.param("id"))]))[0] }))
    .get("/:id/appattempts", async (c) => {
      const { attempts } = await rm.app(c.req.param("id"));
      return c.json({
        appAttempts: listOf(
          "appAttempt",
          attempts.map((attempt) => attemptInfo(attempt, rm)),
        ),
      });
    })
    .get("/:id/state", async (c) => c.json({ state: (await rm.app(c.req.param("id"))).state }))
    .get("/:id/queue", async (c) => c.json({ queue: (await rm.app(c.req.param("id"))).queue }))
    .get("/:id/priority", async (c) => c.json({ priority: (await rm.app(c.req.param("id"))).priority }));
}

function changeRoutes(rm: Rm, cluster: WebCluster): Hono {
  const accepted = (c: Context, path: string) => c.header("Location", `${urlOf(c).origin}${path}`);
  return new Hono()
    .post("/new-application", async (c) => {
      const { applicationId, maximumResourceCapability: most } = await rm.call("getNewApplication", {});
      return c.json({ "application-id": applicationId, "maximum-resource-capability": resourceInfo(most) });
    })
    .post("/", async (c) => {
      const submission = await bodyOf(c, RestSubmission);
      const applicationId = submission["application-id"];
      const app = appOfSubmission(submission, userOf(c));
      // Submitting waits for as long as a failover takes, which an HTTP caller should not.
      await rm.call("getCluster", { queues: [] });
      const applicationType = submission["application-type"];
      const tags = submission["application-tags"]?.tag;
      const { refusal } = await cluster.apps.submit(app, { applicationId, applicationType, tags });
      if (refusal !== undefined) throw new RestError(400, refusal);
      accepted(c, `/ws/v1/cluster/apps/${applicationId}`);
      return c.body(null, 202);
    })
    .put("/:id/state", async (c) => {
      const { diagnostics } = await bodyOf(c, Kill);
      const { applicationId } = await rm.app(c.req.param("id"));
      const why = `Application ${applicationId} was killed by user ${userOf(c)}.`;
      await rm.call("forceKillApplication", {
        applicationId,
        diagnostics: diagnostics ? `${why} ${diagnostics}` : why,
      });
      const app = await rm.app(applicationId);
      if (!hasEnded(app)) accepted(c, c.req.path);
      return c.json({ state: app.state }, hasEnded(app) ? 200 : 202);
    });
}
