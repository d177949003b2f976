/** ApplicationMasterProtocol: what an AM says to the RM. */
import {
  bool,
  bytes,
  enumeration,
  field,
  float,
  int32,
  int64,
  message,
  optional,
  repeated,
  required,
  string,
} from "../wire/protobuf.ts";
import {
  ContainerId,
  ContainerStatus,
  FinalStatus,
  NodeId,
  NodeReport,
  Priority,
  Resource,
  ResourceRequest,
  ResourceType,
  Token,
} from "./records.ts";

export const AM_PROTOCOL = "org.apache.hadoop.yarn.api.ApplicationMasterProtocolPB";

export const Container = message({
  id: required(1, ContainerId),
  nodeId: required(2, NodeId),
  nodeHttpAddress: field(3, string),
  resource: required(4, Resource),
  priority: required(5, Priority),
  token: required(6, Token),
  allocationRequestId: field(8, int64, -1),
});

const NmToken = message({ nodeId: required(1, NodeId), token: required(2, Token) });

const Victim = message({ id: required(1, ContainerId) });

export const PreemptionMessage = message({
  strictContract: optional(1, message({ containers: repeated(1, Victim) })),
  contract: optional(
    2,
    message({
      resources: repeated(1, message({ request: required(1, ResourceRequest) })),
      containers: repeated(2, Victim),
    }),
  ),
});

export const amMethods = {
  registerApplicationMaster: {
    request: message({ host: field(1, string), rpcPort: field(2, int32), trackingUrl: field(3, string) }),
    response: message({
      maximumCapability: required(1, Resource),
      inherited: repeated(4, Container),
      queue: field(5, string),
      nmTokens: repeated(6, NmToken),
      schedulerResourceTypes: repeated(7, enumeration({ MEMORY: 0, CPU: 1 })),
      resourceTypes: repeated(9, ResourceType),
    }),
  },
  allocate: {
    request: message({
      ask: repeated(1, ResourceRequest),
      release: repeated(2, ContainerId),
      blacklist: optional(3, message({ additions: repeated(1, string), removals: repeated(2, string) })),
      responseId: field(4, int32),
      progress: field(5, float),
      updateRequests: repeated(7, bytes),
      schedulingRequests: repeated(10, bytes),
    }),
    response: message({
      responseId: field(2, int32),
      allocated: repeated(3, Container),
      completed: repeated(4, ContainerStatus),
      headroom: required(5, Resource),
      updatedNodes: repeated(6, NodeReport),
      numClusterNodes: field(7, int32),
      preemption: optional(8, PreemptionMessage),
      nmTokens: repeated(9, NmToken),
      inherited: repeated(17, Container),
    }),
  },
  finishApplicationMaster: {
    request: message({ diagnostics: field(1, string), finalStatus: field(3, FinalStatus) }),
    response: message({ isUnregistered: field(1, bool) }),
  },
};
