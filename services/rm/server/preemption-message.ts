/** What an AM is told of its notices. The event log has the whole truth either way. */
import {
  ANY,
  type PreemptionContainer,
  type PreemptionMessage,
  type ResourceRequest,
} from "../../../shared/protocol/records.ts";
import type { ActiveRm } from "../active-rm.ts";
import type { App } from "../apps/app.ts";
import type { Container } from "../ledger/container.ts";

/** The priority that Hadoop gives the rows of a contract. */
const NO_PRIORITY = -1;

const isStrict = ({ notice }: Container) => notice?.contract === "strict";

/** Whether the app's next reply would name a container even though nothing is new. */
export function repeatsNotices({ settings }: ActiveRm, { warned }: App): boolean {
  return warned.size > 0 && (settings.notices === "full" || [...warned].some(isStrict));
}

/** Also marks the news as delivered. */
export function preemptionMessage(rm: ActiveRm, app: App): PreemptionMessage | undefined {
  const { freshNotices, cancelled } = app.mailbox;
  const asHadoop = rm.settings.notices === "hadoop";
  if (app.warned.size === 0 && cancelled.size === 0) {
    return asHadoop && rm.ledger.scheduler.type === "fair"
      ? { strictContract: { containers: [] } }
      : undefined;
  }
  const message = asHadoop ? hadoopMessage(rm, app) : fullMessage(rm, app);
  freshNotices.clear();
  cancelled.clear();
  return message;
}

/** Ids alone. A strict contract repeats, as the fair scheduler's does; a negotiable one is sent once. */
function hadoopMessage({ ledger }: ActiveRm, { warned, mailbox }: App): PreemptionMessage | undefined {
  const strict = [...warned].filter(isStrict);
  const negotiable = [...mailbox.freshNotices].filter((container) => !isStrict(container));
  if (strict.length + negotiable.length === 0) return undefined;
  const capability = ledger.scheduler.minAllocation;
  const memory = negotiable.reduce((sum, { size }) => sum + size.memory, 0);
  const row = {
    priority: NO_PRIORITY,
    resourceName: ANY,
    capability,
    numContainers: Math.ceil(memory / capability.memory),
  };
  const named = (containers: Container[]) => containers.map(({ id }) => ({ id }));
  return contracts(named(strict), named(negotiable), [row]);
}

function fullMessage({ context }: ActiveRm, { warned, mailbox }: App): PreemptionMessage {
  const strict: PreemptionContainer[] = [];
  const negotiable: PreemptionContainer[] = [];
  const rows = new Map<string, ResourceRequest>();
  for (const { id, notice, size } of warned) {
    if (!notice) continue;
    const remainingMs = Math.floor(Math.max(0, notice.deadlineMs - context.now()) / (context.speed || 1));
    if (notice.contract === "strict") {
      strict.push({ id, reason: notice.reason, remainingMs });
      continue;
    }
    const substitute = notice.substitute ?? { resourceName: ANY, capability: size };
    negotiable.push({ id, reason: notice.reason, remainingMs, substitute });
    const key = `${substitute.capability.memory} ${substitute.capability.vcores} ${substitute.resourceName}`;
    rows.set(key, {
      priority: NO_PRIORITY,
      ...substitute,
      numContainers: (rows.get(key)?.numContainers ?? 0) + 1,
    });
  }
  const message = contracts(strict, negotiable, [...rows.values()]);
  if (mailbox.cancelled.size > 0) message.cancelled = [...mailbox.cancelled];
  return message;
}

function contracts(
  strict: PreemptionContainer[],
  negotiable: PreemptionContainer[],
  rows: ResourceRequest[],
) {
  const message: PreemptionMessage = {};
  if (strict.length > 0) message.strictContract = { containers: strict };
  if (negotiable.length > 0) message.contract = { containers: negotiable, resourceRequest: rows };
  return message;
}
