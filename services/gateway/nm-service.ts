/** ContainerManagementProtocol, for one NM. The caller is the attempt that its token names. */
import type { CallError } from "../../shared/protocol/errors.ts";
import type { Address } from "../../shared/protocol/ids.ts";
import { asker } from "./cluster.ts";
import { javaError } from "./exceptions.ts";
import { containerNumbers, containerText } from "./ids.ts";
import { commandWork } from "./launch-script.ts";
import { containerStatus } from "./records.ts";
import { NM_PROTOCOL, nmMethods } from "./schema/nm-protocol.ts";
import type { NodeId } from "./schema/records.ts";
import type { Site } from "./site.ts";
import type { Read } from "./wire/protobuf.ts";
import { implement, type Service, type Session } from "./wire/service.ts";

type Failed = { containerId: string; error: CallError }[];

function failures(failedRequests: Failed) {
  return failedRequests.map(({ containerId, error }) => {
    const { javaClass, message } = javaError(error);
    return { containerId: containerNumbers(containerId), exception: { javaClass, message } };
  });
}

function outcomes(reply: { succeededRequests: string[]; failedRequests: Failed }) {
  return { succeeded: reply.succeededRequests.map(containerNumbers), failed: failures(reply.failedRequests) };
}

export function nmService(site: Site, nm: Address, nodeId: Read<typeof NodeId>): Service {
  const nmFor = ({ caller, signal }: Session) => asker(site.cluster, caller, nm, signal);
  return {
    protocol: NM_PROTOCOL,
    tokenNeeded: "An AM needs its NMToken for this node.",
    lookUp: (identifier) => site.tokens.lookUpNm(identifier, nodeId),
    methods: implement(nmMethods, {
      async startContainers({ starts }, session) {
        const containers = starts.map(({ token, launchContext }) => ({
          container: site.tokens.grantOf(token),
          work: commandWork(site, launchContext),
        }));
        return outcomes(await nmFor(session)("startContainers", { containers }));
      },
      async stopContainers(request, session) {
        const containerIds = request.containerIds.map(containerText);
        return outcomes(await nmFor(session)("stopContainers", { containerIds }));
      },
      async getContainerStatuses(request, session) {
        const containerIds = request.containerIds.map(containerText);
        const { statuses, failedRequests } = await nmFor(session)("getContainerStatuses", { containerIds });
        return { statuses: statuses.map(containerStatus), failed: failures(failedRequests) };
      },
    }),
  };
}
