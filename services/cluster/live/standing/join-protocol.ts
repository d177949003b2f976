/** How a process on any machine finds a cluster that is up, and asks for a role in it. */
import * as z from "zod";
import manifest from "../../../../package.json" with { type: "json" };
import { InputError } from "../../../../shared/scenario/input-error.ts";
import type { Setup } from "../control.ts";

export const DEFAULT_CLUSTER = "main";

/** Bundles and the spool name no keys, so processes of two versions could misread each other. */
export const VERSION = manifest.version;

/** Unlike the rest, this subject outlasts a run: each run of a cluster has a token of its own. */
export function joinSubject(cluster: string): string {
  if (/^[a-zA-Z0-9_]{1,40}$/.test(cluster)) return `usurp-join.${cluster}`;
  throw new InputError("--cluster takes up to 40 letters, digits and underscores");
}

/** A process listens here for as long as it lives, so the server can tell at once that it has died. */
export const lifeSubject = (joinSubject: string, id: string) => `${joinSubject}.${id}`;

const name = z.string().min(1).max(200);

export const WantedRole = z.discriminatedUnion("role", [
  z.object({ role: z.literal("rm") }),
  z.object({ role: z.literal("am") }),
  z.object({
    role: z.literal("nm"),
    count: z.int().min(1).max(100_000),
    /** With any of these, its nodes are new ones, and never the scenario's. */
    shape: z.object({
      memory: z.int().positive().optional(),
      vcores: z.int().positive().optional(),
      rack: name.optional(),
      label: name.optional(),
    }),
  }),
]);
export type WantedRole = z.infer<typeof WantedRole>;

/** A process repeats this for as long as it lives, and so learns when the run is no longer its own. */
export const JoinRequest = z.object({
  /** Lasts across restarts: whoever had the name before is taken to have died. */
  name,
  /** New for each start, and the id of its host. */
  id: z.uuid(),
  wants: WantedRole,
  version: name,
});
export type JoinRequest = z.infer<typeof JoinRequest>;

export type JoinReply =
  | { readonly refusal: string }
  | {
      readonly refusal?: undefined;
      readonly setup: Setup;
      /** Its orders come after this sequence of their stream. */
      readonly ordersAfter: number;
      readonly unixMs: number;
    };
