/** ApplicationClientProtocol. The caller is a user's name. */
import { isFinal } from "../../shared/protocol/states.ts";
import { applicationReport, attemptReports, listApplications, matches, namesOfQueue } from "./app-reports.ts";
import { clientAsker } from "./cluster.ts";
import { javaError, notEnabled } from "./exceptions.ts";
import { appNumbers, appText, attemptText } from "./ids.ts";
import { queueInfo, queuesOpenTo } from "./queue-reports.ts";
import { RESOURCE_TYPES } from "./records.ts";
import { CLIENT_PROTOCOL, clientMethods, type QueueQuery } from "./schema/client-protocol.ts";
import type { ApplicationId } from "./schema/records.ts";
import type { Site } from "./site.ts";
import { submission } from "./submission.ts";
import type { Read } from "./wire/protobuf.ts";
import { implement, type Service, type Session } from "./wire/service.ts";

async function getQueueInfo(site: Site, query: Read<typeof QueueQuery>, session: Session) {
  const ask = clientAsker(site.cluster, session);
  const cluster = await ask("getCluster", {});
  const queue = cluster.queues.find(({ path }) => namesOfQueue(path).includes(query.name));
  if (!queue) return {};
  const apps = query.includeApplications ? await listApplications(ask, ["ACCEPTED", "RUNNING"]) : [];
  const applications = apps
    .filter((app) => `${app.queue}.`.startsWith(`${queue.path}.`))
    .map((app) => applicationReport(site, app, session.caller));
  const depth = query.recursive ? Infinity : 1;
  return { queue: { ...queueInfo(cluster, queue, query.includeChildren ? depth : 0), applications } };
}

async function getClusterMetrics({ cluster }: Site, session: Session) {
  const { nodes } = await clientAsker(cluster, session)("getCluster", { queues: [] });
  const { RUNNING = 0, UNHEALTHY = 0, DECOMMISSIONING = 0 } = nodes;
  return {
    metrics: {
      nodes: RUNNING + UNHEALTHY + DECOMMISSIONING,
      active: RUNNING,
      unhealthy: UNHEALTHY,
      decommissioning: DECOMMISSIONING,
      decommissioned: nodes.DECOMMISSIONED,
      lost: nodes.LOST,
      rebooted: nodes.REBOOTED,
      shutdown: nodes.SHUTDOWN,
    },
  };
}

function methods(site: Site): Service["methods"] {
  const { cluster, nodes } = site;
  const rm = (session: Session) => clientAsker(cluster, session);
  const appOf = (id: Read<typeof ApplicationId>, session: Session) =>
    rm(session)("getApplicationReport", { applicationId: appText(id) });
  return implement(clientMethods, {
    async getNewApplication(_, session) {
      const { applicationId, maximumResourceCapability } = await rm(session)("getNewApplication", {});
      return { applicationId: appNumbers(applicationId), maximumCapability: maximumResourceCapability };
    },
    async submitApplication({ context }, session) {
      const app = submission(site, context, session.caller);
      const { state } = await rm(session)("submitApplication", app);
      if (app.am && !site.allowExec && !isFinal(state)) site.idleApps.add(app.applicationId);
      return {};
    },
    async getApplicationReport({ applicationId }, session) {
      return { report: applicationReport(site, await appOf(applicationId, session), session.caller) };
    },
    async getApplications(filter, session) {
      const apps = await listApplications(rm(session), filter.states);
      const wanted = apps.filter((app) => matches(cluster, filter, app, session.caller));
      const reports = wanted.slice(0, filter.limit || undefined);
      return { reports: reports.map((app) => applicationReport(site, app, session.caller)) };
    },
    async getApplicationAttempts({ applicationId }, session) {
      return { reports: attemptReports(cluster, await appOf(applicationId, session)) };
    },
    async getApplicationAttemptReport({ attemptId }, session) {
      const reports = attemptReports(cluster, await appOf(attemptId.applicationId, session));
      const report = reports.find((other) => other.attemptId?.attempt === attemptId.attempt);
      if (report) return { report };
      const message = `There is no attempt ${attemptText(attemptId)}.`;
      throw javaError({ name: "ApplicationAttemptNotFoundException", message });
    },
    forceKillApplication: ({ applicationId, diagnostics }, session) =>
      rm(session)("forceKillApplication", {
        applicationId: appText(applicationId),
        diagnostics: diagnostics || `Killed by user ${session.caller}.`,
      }),
    failApplicationAttempt: ({ attemptId }, session) =>
      rm(session)("failApplicationAttempt", { attemptId: attemptText(attemptId) }),
    getClusterMetrics: (_, session) => getClusterMetrics(site, session),
    async getClusterNodes({ states }, session) {
      const all = await nodes.list(rm(session));
      return {
        reports: all.filter(({ state }) => states.length === 0 || states.some((one) => one === state)),
      };
    },
    getQueueInfo: (query, session) => getQueueInfo(site, query, session),
    async getQueueUserAcls(_, { caller }) {
      const open = queuesOpenTo(caller, cluster.scenario.scheduler.root);
      return { queues: open.map((queue) => ({ queue, acls: ["SUBMIT_APPLICATIONS" as const] })) };
    },
    getResourceTypeInfo: async () => ({ types: RESOURCE_TYPES }),
    getResourceProfiles: () => Promise.reject(notEnabled("resource profiles")),
  });
}

const TOKEN_NEEDED =
  "This cluster runs commands, so only the user who started it may call, with the HADOOP_CONF_DIR that it wrote.";

export function clientService(site: Site): Service {
  return {
    protocol: CLIENT_PROTOCOL,
    tokenNeeded: site.allowExec ? TOKEN_NEEDED : undefined,
    lookUp: (identifier) => site.tokens.lookUpClient(identifier),
    methods: methods(site),
  };
}
