/** The YARN records that several protocols share, with only the fields that we use. */
import {
  bool,
  bytes,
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

export const Empty = message({});

export const ApplicationId = message({ id: field(1, int32), clusterTimestamp: field(2, int64) });
export const AttemptId = message({ applicationId: required(1, ApplicationId), attempt: field(2, int32) });
export const ContainerId = message({ attemptId: required(2, AttemptId), id: field(3, int64) });
export const NodeId = message({ host: field(1, string), port: field(2, int32) });
export const Priority = message({ priority: field(1, int32) });
export const Resource = message({ memory: field(1, int64), vcores: field(2, int32) });
export const ResourceType = message({
  name: required(1, string),
  units: field(2, string),
  type: field(3, enumeration({ COUNTABLE: 0 })),
});

export const Token = message({
  identifier: required(1, bytes),
  password: required(2, bytes),
  kind: required(3, string),
  service: required(4, string),
});

export const FinalStatus = enumeration({ UNDEFINED: 0, SUCCEEDED: 1, FAILED: 2, KILLED: 3, ENDED: 4 });

export const ResourceRequest = message({
  priority: optional(1, Priority),
  resourceName: field(2, string),
  capability: required(3, Resource),
  numContainers: field(4, int32),
  relaxLocality: field(5, bool, true),
  nodeLabelExpression: field(6, string),
  allocationRequestId: field(8, int64, -1),
});

export const ContainerStatus = message({
  containerId: required(1, ContainerId),
  state: field(2, enumeration({ RUNNING: 2, COMPLETE: 3 })),
  diagnostics: field(3, string),
  exitStatus: field(4, int32),
});

export const NodeState = enumeration({
  NEW: 1,
  RUNNING: 2,
  UNHEALTHY: 3,
  DECOMMISSIONED: 4,
  LOST: 5,
  REBOOTED: 6,
  DECOMMISSIONING: 7,
  SHUTDOWN: 8,
});

export const NodeReport = message({
  nodeId: required(1, NodeId),
  httpAddress: field(2, string),
  rack: field(3, string),
  used: optional(4, Resource),
  capability: optional(5, Resource),
  containers: field(6, int32),
  state: field(7, NodeState),
  healthReport: field(8, string),
  heardAt: field(9, int64),
  labels: repeated(10, string),
  updateType: field(14, enumeration({ NODE_USABLE: 0, NODE_UNUSABLE: 1, NODE_DECOMMISSIONING: 2 })),
});

export const LocalResource = message({
  url: required(1, message({ scheme: field(1, string), host: field(2, string), file: field(4, string) })),
  type: field(4, enumeration({ FILE: 2, ARCHIVE: 1, PATTERN: 3 })),
});

export const LaunchContext = message({
  localResources: repeated(1, message({ key: field(1, string), value: required(2, LocalResource) })),
  tokens: field(2, bytes),
  environment: repeated(4, message({ key: field(1, string), value: field(2, string) })),
  command: repeated(5, string),
});
