/** All that one round of capacity preemption looks at. The methods are called only where victims are sought. */
import type { Resource } from "../../../../../../shared/protocol/resource.ts";

export interface Snapshot {
  readonly nowMs: number;
  readonly dominant: boolean;
  readonly cluster: Resource;
  readonly minAllocation: Resource;
  readonly partitions: readonly PartitionView[];
}

export interface PartitionView {
  readonly root: QueueView;
  /** Whether unlabelled asks may borrow its nodes. */
  readonly lends: boolean;
  nodes(): readonly NodeView[];
}

export interface QueueView {
  readonly path: string;
  readonly guarantee: Resource;
  readonly max: Resource;
  /** Reservations and killable containers included. */
  readonly used: Resource;
  readonly reserved: Resource;
  readonly killable: Resource;
  /** What the user limits let the apps below ask for; `netPending` leaves out what they have reserved. */
  readonly pending: Resource;
  readonly netPending: Resource;
  /** 0 unless the parent orders its children by priority. */
  readonly priority: number;
  readonly children: readonly QueueView[];
  readonly leaf: LeafView | undefined;
}

export interface LeafView {
  readonly preemptable: boolean;
  readonly preemptableWithin: boolean;
  readonly fairOrder: boolean;
  /** AMs are spared while they hold no more than this. */
  readonly amAllowance: Resource;
  /** In the order in which they are offered nodes. */
  apps(): readonly AppView[];
  /** The limit as it would be if every user of the queue wanted more. */
  userLimit(user: string): Resource;
}

export interface AppView {
  /** Higher for a newer app. */
  readonly serial: number;
  readonly user: string;
  readonly priority: number;
  /** Reservations left out. */
  readonly used: Resource;
  readonly reserved: Resource;
  readonly amUsed: Resource;
  readonly pending: Resource;
  /** Its containers and reservations in this partition. */
  occupants(): readonly Occupant[];
}

export interface NodeView {
  /** Its size less its containers; a reservation takes nothing off. */
  readonly free: Resource;
  readonly reservation: Occupant | undefined;
  containers(): readonly Occupant[];
  /** Whether a reservation may be moved here. */
  welcomes(reservation: Occupant): boolean;
}

/** A container or a reservation. One object stands for it throughout a round. */
export interface Occupant {
  readonly id: string;
  readonly queue: string;
  readonly appSerial: number;
  /** Higher for one made later. */
  readonly serial: number;
  readonly size: Resource;
  readonly requestPriority: number;
  readonly requestId: number;
  readonly am: boolean;
  readonly killable: boolean;
  /** An unlabelled container on a labelled node. */
  readonly borrowed: boolean;
  /** Undefined for a container. */
  readonly reservedAtMs: number | undefined;
}
