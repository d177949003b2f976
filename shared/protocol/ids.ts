/** YARN's ids in their text forms, and the addresses that actors have in subjects. */

const padded = (value: number, width: number) => String(value).padStart(width, "0");

export const APPLICATION_ID = /^application_\d{1,16}_\d{4,9}$/;

export function applicationId(clusterTimestamp: number, sequence: number): string {
  return `application_${clusterTimestamp}_${padded(sequence, 4)}`;
}

export function attemptId(app: string, attempt: number): string {
  return `appattempt${app.slice("application".length)}_${padded(attempt, 6)}`;
}

/** What the ids of one attempt's containers share in one epoch; `containerId` adds the number. */
export function containerIdPrefix(app: string, attempt: number, epoch: number): string {
  const epochPart = epoch > 0 ? `_e${padded(epoch, 2)}` : "";
  return `container${epochPart}${app.slice("application".length)}_${padded(attempt, 2)}_`;
}

export function containerId(prefix: string, number: number): string {
  // `+` would make a rope, which every later look-up must reach through.
  return [prefix, padded(number, 6)].join("");
}

export function appOfAttempt(attempt: string): string {
  return `application${attempt.slice("appattempt".length, attempt.lastIndexOf("_"))}`;
}

export function numberOfAttempt(attempt: string): number {
  return Number(attempt.slice(attempt.lastIndexOf("_") + 1));
}

const CONTAINER_ID = /^container(?:_e(\d+))?_(\d+_\d+)_(\d+)_(\d+)$/;

export function parseContainerId(id: string) {
  const match = CONTAINER_ID.exec(id);
  if (!match) return undefined;
  const [, epoch, app, attempt, number] = match;
  return {
    app: `application_${app}`,
    attempt: Number(attempt),
    epoch: Number(epoch ?? 0),
    number: Number(number),
  };
}

/**
 * One token of a subject, always generated and never a user's name: `rm1`, `nm7`, `client1`, `runner`,
 * or, for an AM, its attempt id.
 */
export type Address = string;

/** Every RM listens here, and only the active one answers. */
export const RM: Address = "rm";

/** Whoever drives the run. Faults never touch its messages. */
export const RUNNER: Address = "runner";

export type Role = "rm" | "nm" | "am" | "client";

export function roleOf(address: Address): Role {
  if (address.startsWith("appattempt_")) return "am";
  if (address.startsWith("nm")) return "nm";
  if (address.startsWith("rm")) return "rm";
  return "client";
}
