/** Both ends of the environment that an outside AM is started with. */
import * as z from "zod";
import type { Address } from "../../protocol/ids.ts";
import { Job } from "../../protocol/work.ts";
import { InputError } from "../../scenario/input-error.ts";
import type { Actor, Context, Launcher, Log } from "../actor.ts";
import { Clock } from "./clock.ts";
import { connectNats, type NatsAccess, roundTrip } from "./connect.ts";
import { LiveHost } from "./live-host.ts";
import { Outbox } from "./outbox.ts";
import { Subjects } from "./subjects.ts";

const Environment = z.object({
  USURP_NATS_URL: z.string(),
  USURP_NATS_USER: z.string().optional(),
  USURP_NATS_PASSWORD: z.string().optional(),
  USURP_SUBJECT: z.string(),
  USURP_INBOX: z.string(),
  USURP_ATTEMPT: z.string(),
  USURP_HEARTBEAT_MS: z.string(),
  USURP_SPEED: z.string(),
  USURP_ZERO_MS: z.string(),
  USURP_JOB: z.string(),
});

export function amEnvironment(am: {
  access: NatsAccess;
  subjects: Subjects;
  clock: Clock;
  attempt: Address;
  job: Job;
}): z.infer<typeof Environment> {
  return {
    USURP_NATS_URL: am.access.url,
    USURP_NATS_USER: am.access.user,
    USURP_NATS_PASSWORD: am.access.password,
    USURP_SUBJECT: am.subjects.prefix,
    USURP_INBOX: am.subjects.inbox(am.attempt),
    USURP_ATTEMPT: am.attempt,
    USURP_HEARTBEAT_MS: `${Math.ceil(am.job.heartbeatMs / am.clock.speed)}`,
    USURP_SPEED: `${am.clock.speed}`,
    USURP_ZERO_MS: `${Math.round(am.clock.zeroUnixMs)}`,
    USURP_JOB: JSON.stringify(am.job),
  };
}

const unavailable = () => {
  throw new Error("an outside AM has no launcher: it asks an NM to start its containers");
};
const launcher: Launcher = { launch: unavailable, attach: unavailable, kill: unavailable };
const toStandardError = (fields: object, message: string) => console.error(message, fields);
const log: Log = { debug() {}, info() {}, warn: toStandardError, error: toStandardError };

/** Runs an actor as the AM attempt that this process was started to be, and gives its exit code. */
export async function runOutsideAm(create: (context: Context, job: Job) => Actor): Promise<number> {
  const { data: env, error } = Environment.safeParse(process.env);
  if (!env) {
    throw new InputError(
      `${error.issues[0]?.path.join("")} is not set. An AM is started by a cluster: ` +
        "name its command after `usurp conform --`, or under `am: { command }` in a scenario",
    );
  }
  const job = Job.parse(JSON.parse(env.USURP_JOB));
  const access = { url: env.USURP_NATS_URL, user: env.USURP_NATS_USER, password: env.USURP_NATS_PASSWORD };
  const connection = await connectNats(access, env.USURP_ATTEMPT);
  let clock: Clock | undefined;
  try {
    return await new Promise((resolve, failed) => {
      clock = new Clock(Number(env.USURP_SPEED), Infinity, failed);
      clock.start(Number(env.USURP_ZERO_MS));
      const outbox = new Outbox(() => undefined, failed);
      const host = new LiveHost({
        connection,
        subjects: new Subjects(env.USURP_SUBJECT.slice(env.USURP_SUBJECT.indexOf(".") + 1)),
        clock,
        outbox,
        seed: 0,
        recordMessages: false,
        matched: (_, proceed) => proceed(),
        exited: (_, code) => outbox.release(() => resolve(code)),
        failed,
      });
      host
        .add({ address: env.USURP_ATTEMPT, life: 1 }, { launcher, log }, (context) => create(context, job))
        .start();
    });
  } finally {
    clock?.stop();
    await roundTrip(connection);
    await connection.close();
  }
}
