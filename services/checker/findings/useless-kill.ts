/** Follows the room that each taken container frees, to see who gains by it. */
import { formatMemory } from "../../../shared/format/units.ts";
import type { Resource } from "../../../shared/protocol/resource.ts";
import type {
  AppAccount,
  ContainerAccount,
  Fate,
  NodeAccount,
  Taking,
  Vacancy,
  Warning,
} from "../books/accounts.ts";
import { type Books, countsVcores } from "../books/books.ts";
import { retire } from "../books/containers.ts";
import { isWithin } from "../books/queue-tree.ts";
import { refreshShares, tally } from "../books/queues.ts";
import { finding } from "../remarks.ts";
import { patienceMs } from "./patience.ts";

export function openVacancy(books: Books, container: ContainerAccount, fate: Fate, cause: Warning): void {
  const { notice, taking } = cause;
  // An AM that yields early cannot know that the claimant is about to withdraw.
  const withdrawn = fate.outcome === "yielded" && withdrawnSince(books, cause, notice.t);
  taking.justified ||= withdrawn;
  if (cause.for === undefined && taking.justified) decide(books, taking);
  else {
    fate.vacant = true;
    container.node.vacancies.push({ container, fate, cause, memory: container.memory });
  }
}

function withdrawnSince({ apps, queues }: Books, cause: Warning, sinceMs: number): boolean {
  const claimant = apps.get(cause.forApp ?? "") ?? queues.get(cause.for ?? "");
  return claimant !== undefined && claimant.lastWithdrawalMs >= sinceMs;
}

/** Call it before the accounts take the grant in. */
export function fillVacancies(books: Books, { node, app }: ContainerAccount, size: Resource): void {
  refreshShares(books);
  const left = { memory: size.memory, vcores: countsVcores(books) ? size.vcores : 0 };
  // A victim is reassigned by its memory, and its vcores can still go to the claim that it was warned for.
  const hasItsVcores: Entitled = (_, { cause }) => left.vcores > 0 && app.id === cause.notice.forApp;
  const claimAs = (entitled: Entitled) => claim(books, node, app, left, entitled);
  const claimed = claimAs(isMeantFor) + claimAs(hasItsVcores) + claimAs(isStarved);
  if (claimed > 0) return;
  // Anyone else uses up the node's other free room first.
  const vacantMb = node.vacancies.reduce((sum, { memory }) => sum + memory, 0);
  let takenMb = Math.min(size.memory, vacantMb - (node.size.memory - node.used.memory - size.memory));
  for (let oldest = node.vacancies[0]; oldest && takenMb > 0; oldest = node.vacancies[0]) {
    const partMb = Math.min(takenMb, oldest.memory);
    takenMb -= partMb;
    oldest.memory -= partMb;
    if (oldest.memory > 0) return;
    node.vacancies.shift();
    close(books, oldest, app, false);
  }
}

type Entitled = (app: AppAccount, vacancy: Vacancy) => boolean;

const isMeantFor: Entitled = (app, { container, cause }) =>
  app.id === cause.forApp || (app !== container.app && isWithin(app.queue, cause.for));

const isStarved: Entitled = ({ queue }, { container }) => queue !== container.app.queue && queue.shortMb > 0;

/** A container that needs any part of a vacancy justifies all of it. Returns how many it filled. */
function claim(books: Books, node: NodeAccount, app: AppAccount, left: Resource, entitled: Entitled): number {
  const before = node.vacancies;
  node.vacancies = before.filter((vacancy) => {
    if ((left.memory <= 0 && left.vcores <= 0) || !entitled(app, vacancy)) return true;
    left.memory -= vacancy.memory;
    left.vcores -= vacancy.container.vcores;
    close(books, vacancy, app, true);
    return false;
  });
  return before.length - node.vacancies.length;
}

function close(books: Books, vacancy: Vacancy, heir: AppAccount | undefined, claimant: boolean): void {
  const { container, fate, cause } = vacancy;
  fate.vacant = false;
  fate.heir = heir && { name: heir.name, queue: heir.queue.spec.path, t: books.nowMs, claimant };
  cause.taking.justified ||= claimant || isExcused(books, vacancy);
  cause.taking.wasted.push(container);
  decide(books, cause.taking);
  retire(books, container);
}

/** The policy could not have known of a withdrawal or a fault that came after the taking. */
function isExcused(books: Books, { container: { endedMs = 0 }, cause }: Vacancy): boolean {
  return books.upsetMs >= endedMs || withdrawnSince(books, cause, endedMs);
}

/** For a node that has gone or shrunk, or an RM that has. */
export function excuseVacancies(books: Books, node: NodeAccount): void {
  for (const vacancy of node.vacancies.splice(0)) close(books, vacancy, undefined, true);
}

/** One member of a taking is settled. With the last, so is the whole. */
export function decide(books: Books, taking: Taking): void {
  if (--taking.undecided > 0) return;
  for (const container of taking.wasted.splice(0)) {
    if (taking.justified || !container.fate) continue;
    container.fate.useless = true;
    tally(container.app, "useless");
    noteMiss(books, container, container.fate);
    report(books, container, container.fate);
  }
}

function noteMiss({ queues, nowMs }: Books, { app }: ContainerAccount, { cause, heir }: Fate): void {
  const claims = queues.get(cause?.for ?? "")?.claims;
  if (!claims) return;
  claims[heir?.queue === app.queue.spec.path ? "toDonor" : "toOthers"]++;
  claims.firstMissMs = Math.min(claims.firstMissMs, nowMs);
  claims.lastMissMs = nowMs;
}

/** Room that has stood idle for long while its claimant got nothing. It stays open, as the log may go on. */
export function idleVacancies(books: Books): Vacancy[] {
  const settled = books.end?.reason === "settled";
  const isIdle = (vacancy: Vacancy) => {
    const { cause } = vacancy;
    const { endedMs = 0 } = vacancy.container;
    if (cause.taking.justified || isExcused(books, vacancy)) return false;
    if ((books.queues.get(cause.for ?? "")?.lastGrantMs ?? 0) > endedMs) return false;
    return settled || books.nowMs - endedMs > patienceMs(books);
  };
  return [...books.nodes.values()].flatMap((node) => node.vacancies.filter(isIdle));
}

export function report(books: Books, container: ContainerAccount, { outcome, cause, heir }: Fate): void {
  const { id, app, node, memory, endedMs = books.nowMs } = container;
  const claimant = cause?.for;
  const taken = () =>
    `${app.name} ${outcome === "killed" ? "lost" : "yielded"} ${id} (${formatMemory(memory)} on ${node.name})` +
    (claimant ? ` for ${claimant}` : "");
  finding(books, "useless-kill", endedMs, () =>
    heir
      ? `${taken()}, and the room went to ${heir.name} in ${heir.queue}`
      : `${taken()}, and nobody used the room`,
  );
  if (heir?.queue === app.queue.spec.path) {
    finding(books, "back-to-victim", heir.t, () => `${taken()}, and ${heir.queue} got the room back`);
  }
}
