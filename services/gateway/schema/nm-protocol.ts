/** ContainerManagementProtocol: what an AM says to an NM. */
import { field, message, repeated, required, string } from "../wire/protobuf.ts";
import { ContainerId, ContainerStatus, LaunchContext, Token } from "./records.ts";

export const NM_PROTOCOL = "org.apache.hadoop.yarn.api.ContainerManagementProtocolPB";

export const Failure = message({
  containerId: required(1, ContainerId),
  exception: required(2, message({ message: field(1, string), javaClass: field(3, string) })),
});

const ContainerIds = message({ containerIds: repeated(1, ContainerId) });

export const nmMethods = {
  startContainers: {
    request: message({
      starts: repeated(1, message({ launchContext: required(1, LaunchContext), token: required(2, Token) })),
    }),
    response: message({ succeeded: repeated(2, ContainerId), failed: repeated(3, Failure) }),
  },
  stopContainers: {
    request: ContainerIds,
    response: message({ succeeded: repeated(1, ContainerId), failed: repeated(2, Failure) }),
  },
  getContainerStatuses: {
    request: ContainerIds,
    response: message({ statuses: repeated(1, ContainerStatus), failed: repeated(2, Failure) }),
  },
};
