/** ContainerManagementProtocol, for one NM. The caller is the attempt that its token names. */
import type { CallError } from "../../shared/protocol/errors.ts";
import type { Address } from "../../shared/protocol/ids.ts";
import { type Ask, asker, type Cluster } from "./cluster.ts";
import { javaError } from "./exceptions.ts";
import { containerNumbers, containerText } from "./ids.ts";
import { commandWork } from "./launch-script.ts";
import { containerStatus } from "./records.ts";
import { NM_PROTOCOL, nmMethods } from "./schema/nm-protocol.ts";
import type { NodeId } from "./schema/records.ts";
import type { Site } from "./site.ts";
import type { Read } from "./wire/protobuf.ts";
import { RemoteError } from "./wire/remote-error.ts";
import { implement, type Service, type Session } from "./wire/service.ts";

const NM_PATIENCE_MS = 10_000;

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

/** Unlike an RM, a node may never come back, and an AM's thread must not wait for it for ever. */
function impatientAsker(cluster: Cluster, { caller, signal }: Session, nm: Address): Ask {
  return async (call, body) => {
    const tooLate = new AbortController();
    const timer = setTimeout(() => tooLate.abort(), NM_PATIENCE_MS);
    try {
      return await asker(cluster, caller, nm, AbortSignal.any([signal, tooLate.signal]))(call, body);
    } catch (error) {
      if (!tooLate.signal.aborted) throw error;
      throw new RemoteError("java.io.IOException", `The node did not answer within ${NM_PATIENCE_MS} ms.`);
    } finally {
      clearTimeout(timer);
    }
  };
}

export function nmService(site: Site, nm: Address, nodeId: Read<typeof NodeId>): Service {
  const nmFor = (session: Session) => impatientAsker(site.cluster, session, nm);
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
