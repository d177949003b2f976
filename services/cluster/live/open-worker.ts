import { idleLauncher } from "../../../shared/runtime/launchers/idle.ts";
import { connectNats, type NatsConnection } from "../../../shared/runtime/nats/connect.ts";
import { Subjects } from "../../../shared/runtime/nats/subjects.ts";
import type { Briefing } from "./control.ts";
import { openLog } from "./logs.ts";
import { spoolWriter } from "./spool.ts";
import { Worker } from "./worker.ts";

export interface OpenWorker {
  readonly worker: Worker;
  readonly connection: NatsConnection;
  close(): Promise<void>;
}

/** A worker with a connection of its own. */
export async function openWorker(briefing: Briefing, failed: (error: unknown) => void): Promise<OpenWorker> {
  const { id, setup, access, spoolFile, logFolder, logLevel } = briefing;
  const connection = await connectNats(access, `usurp ${id}`);
  const worker = new Worker({
    id,
    setup,
    connection,
    spool: spoolWriter({ spoolFile, connection, subjects: new Subjects(setup.cluster) }),
    openLog: (name) => openLog(logFolder, name, logLevel),
    commands: idleLauncher,
    failed,
  });
  const close = () => {
    worker.close();
    return connection.close();
  };
  return { worker, connection, close };
}
