/** Hadoop's tokens. A password is a signature of its identifier, so nothing about a token is stored. */
import { createHmac, randomBytes } from "node:crypto";
import { type Address, appOfAttempt } from "../../shared/protocol/ids.ts";
import type { Container } from "../../shared/protocol/records.ts";
import { attemptNumbers, attemptText, containerNumbers } from "./ids.ts";
import { AttemptId, ContainerId, NodeId, Priority, Resource, type Token } from "./schema/records.ts";
import { sameBytes } from "./wire/digest-md5.ts";
import { field, int64, message, type Read, required, string } from "./wire/protobuf.ts";
import { INVALID_TOKEN, RemoteError } from "./wire/remote-error.ts";

export type HadoopToken = Read<typeof Token>;
type Node = Read<typeof NodeId>;

const ClientIdentifier = message({ owner: required(1, string) });
const AmIdentifier = message({ attemptId: required(1, AttemptId) });
const NmIdentifier = message({ attemptId: required(1, AttemptId), nodeId: required(2, NodeId) });
const ContainerIdentifier = message({
  containerId: required(1, ContainerId),
  node: field(2, string),
  resource: required(4, Resource),
  priority: required(8, Priority),
  allocationRequestId: field(15, int64),
  /** Our own addition, which Hadoop skips: the grant as the NM wants it back, in JSON. */
  grant: required(1000, string),
});

const KINDS = {
  client: "RM_DELEGATION_TOKEN",
  am: "YARN_AM_RM_TOKEN",
  nm: "NMToken",
  container: "ContainerToken",
};

const sign = (key: Buffer, data: Buffer | string) => createHmac("sha256", key).update(data).digest();

export const hostAndPort = ({ host, port }: Node) => `${host}:${port}`;

/** An app's key makes the token of any of its attempts, so an NM can launch an AM without asking us. */
export function amToken(appKey: Buffer, attempt: Address): HadoopToken {
  const identifier = AmIdentifier.encode({ attemptId: attemptNumbers(attempt) });
  return { identifier, password: sign(appKey, identifier), kind: KINDS.am, service: "" };
}

export class Tokens {
  readonly #secret = randomBytes(32);

  appKey(app: string): Buffer {
    return sign(this.#secret, app);
  }

  forClient(owner: string, rm: Node): HadoopToken {
    return this.#issue(KINDS.client, ClientIdentifier.encode({ owner }), rm);
  }

  forAm(attempt: Address): HadoopToken {
    return amToken(this.appKey(appOfAttempt(attempt)), attempt);
  }

  forNm(attempt: Address, nodeId: Node): HadoopToken {
    return this.#issue(KINDS.nm, NmIdentifier.encode({ attemptId: attemptNumbers(attempt), nodeId }), nodeId);
  }

  forContainer(container: Container, nodeId: Node): HadoopToken {
    const identifier = ContainerIdentifier.encode({
      containerId: containerNumbers(container.id),
      node: hostAndPort(nodeId),
      resource: container.resource,
      priority: { priority: container.priority },
      allocationRequestId: container.allocationRequestId,
      grant: JSON.stringify(container),
    });
    return this.#issue(KINDS.container, identifier, nodeId);
  }

  lookUpClient(identifier: Buffer) {
    const caller = ClientIdentifier.decode(identifier).owner;
    return { caller, password: this.#password(KINDS.client, identifier) };
  }

  lookUpAm(identifier: Buffer) {
    const caller = attemptText(AmIdentifier.decode(identifier).attemptId);
    return { caller, password: this.forAm(caller).password };
  }

  /** The password is that of a token for this node, whichever node the identifier names. */
  lookUpNm(identifier: Buffer, nodeId: Node) {
    const caller = attemptText(NmIdentifier.decode(identifier).attemptId);
    return { caller, password: this.forNm(caller, nodeId).password };
  }

  grantOf({ identifier, password }: HadoopToken): Container {
    if (!sameBytes(password, this.#password(KINDS.container, identifier))) {
      throw new RemoteError(INVALID_TOKEN, "This cluster did not issue that container token.");
    }
    return JSON.parse(ContainerIdentifier.decode(identifier).grant);
  }

  #issue(kind: string, identifier: Buffer, server: Node): HadoopToken {
    return { identifier, password: this.#password(kind, identifier), kind, service: hostAndPort(server) };
  }

  #password(kind: string, identifier: Buffer): Buffer {
    return sign(sign(this.#secret, kind), identifier);
  }
}
