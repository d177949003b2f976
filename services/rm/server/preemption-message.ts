/** What an AM is told of its notices. The event log has the whole truth either way. */
import {
  ANY,
  type PreemptionContainer,
  type PreemptionMessage,
  type ResourceRequest,
} from "../../../shared/protocol/records.ts";
import type { ActiveRm } from "../active-rm.ts";
import type { App } from "../apps/app.ts";
import type { NoticeNews } from "../apps/mailbox.ts";
import type { Container } from "../ledger/container.ts";

/** The priority that Hadoop gives the rows of a contract. */
const NO_PRIORITY = -1;

const isStrict = ({ notice }: Container) => notice?.contract === "strict";

/** Whether the app's next reply would name a container even though nothing is new. */
export function repeatsNotices({ settings }: ActiveRm, { warned }: App): boolean {
  return warned.size > 0 && (settings.notices === "full" || [...warned].some(isStrict));
}

export function preemptionMessage(
  rm: ActiveRm,
  app: App,
  news: NoticeNews | undefined,
): PreemptionMessage | undefined {
  const asHadoop = rm.settings.notices === "hadoop";
  if (app.warned.size === 0 && !news?.cancelled.size) {
    return asHadoop && rm.ledger.scheduler.type === "fair"
      ? { strictContract: { containers: [] } }
      : undefined;
  }
  return asHadoop ? hadoopMessage(rm, app, news) : fullMessage(rm, app, news);
}

/** Ids alone. A strict contract repeats, as the fair scheduler's does; a negotiable one is sent once. */
function hadoopMessage(
  { ledger }: ActiveRm,
  { warned }: App,
  news: NoticeNews | undefined,
): PreemptionMessage | undefined {
  const strict = [...warned].filter(isStrict);
  const negotiable = [...(news?.fresh ?? [])].filter((container) => !isStrict(container));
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

function fullMessage(
  { context }: ActiveRm,
  { warned }: App,
  news: NoticeNews | undefined,
): PreemptionMessage {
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
  if (news?.cancelled.size) message.cancelled = [...news.cancelled];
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
