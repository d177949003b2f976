/** ApplicationClientProtocol: what a client says to the RM. */
import {
  bool,
  enumeration,
  field,
  int32,
  int64,
  message,
  optional,
  repeated,
  required,
  string,
} from "../wire/protobuf.ts";
import {
  ApplicationId,
  AttemptId,
  Empty,
  LaunchContext,
  NodeReport,
  NodeState,
  Priority,
  Resource,
  ResourceRequest,
  ResourceType,
} from "./records.ts";
import { ApplicationReport, AppState, AttemptReport, QueueInfo } from "./reports.ts";

export const CLIENT_PROTOCOL = "org.apache.hadoop.yarn.api.ApplicationClientProtocolPB";

export const SubmissionContext = message({
  applicationId: required(1, ApplicationId),
  name: field(2, string, "N/A"),
  queue: field(3, string, "default"),
  priority: optional(4, Priority),
  amLaunchContext: optional(5, LaunchContext),
  unmanaged: field(7, bool),
  maxAttempts: field(8, int32),
  resource: optional(9, Resource),
  applicationType: field(10, string, "YARN"),
  keepContainers: field(11, bool),
  tags: repeated(12, string),
  nodeLabelExpression: field(16, string),
  amRequests: repeated(17, ResourceRequest),
});

export const ApplicationFilter = message({
  types: repeated(1, string),
  states: repeated(2, AppState),
  users: repeated(3, string),
  queues: repeated(4, string),
  limit: field(5, int64),
  startedFrom: field(6, int64),
  startedUntil: field(7, int64),
  finishedFrom: field(8, int64),
  finishedUntil: field(9, int64),
  tags: repeated(10, string),
  scope: field(11, enumeration({ ALL: 0, VIEWABLE: 1, OWN: 2 })),
  name: field(12, string),
});

export const QueueQuery = message({
  name: field(1, string),
  includeApplications: field(2, bool),
  includeChildren: field(3, bool),
  recursive: field(4, bool),
});

const ClusterMetrics = message({
  nodes: field(1, int32),
  decommissioned: field(2, int32),
  active: field(3, int32),
  lost: field(4, int32),
  unhealthy: field(5, int32),
  rebooted: field(6, int32),
  decommissioning: field(7, int32),
  shutdown: field(8, int32),
});

const QueueAcls = message({
  queue: field(1, string),
  acls: repeated(2, enumeration({ SUBMIT_APPLICATIONS: 1, ADMINISTER_QUEUE: 2 })),
});

const OneApplication = message({ applicationId: required(1, ApplicationId) });
const OneAttempt = message({ attemptId: required(1, AttemptId) });

export const clientMethods = {
  getNewApplication: {
    request: Empty,
    response: message({
      applicationId: required(1, ApplicationId),
      maximumCapability: required(2, Resource),
    }),
  },
  submitApplication: { request: message({ context: required(1, SubmissionContext) }), response: Empty },
  getApplicationReport: {
    request: OneApplication,
    response: message({ report: required(1, ApplicationReport) }),
  },
  getApplications: {
    request: ApplicationFilter,
    response: message({ reports: repeated(1, ApplicationReport) }),
  },
  getApplicationAttemptReport: {
    request: OneAttempt,
    response: message({ report: required(1, AttemptReport) }),
  },
  getApplicationAttempts: {
    request: OneApplication,
    response: message({ reports: repeated(1, AttemptReport) }),
  },
  forceKillApplication: {
    request: message({ applicationId: required(1, ApplicationId), diagnostics: field(2, string) }),
    response: message({ isKillCompleted: field(1, bool) }),
  },
  failApplicationAttempt: { request: OneAttempt, response: Empty },
  getClusterMetrics: { request: Empty, response: message({ metrics: required(1, ClusterMetrics) }) },
  getClusterNodes: {
    request: message({ states: repeated(1, NodeState) }),
    response: message({ reports: repeated(1, NodeReport) }),
  },
  getQueueInfo: { request: QueueQuery, response: message({ queue: optional(1, QueueInfo) }) },
  getQueueUserAcls: { request: Empty, response: message({ queues: repeated(1, QueueAcls) }) },
  getResourceTypeInfo: { request: Empty, response: message({ types: repeated(1, ResourceType) }) },
  getResourceProfiles: { request: Empty, response: Empty },
};
