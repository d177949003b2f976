/** Finds what a user's word names, and explains it. */
import { formatInstant } from "../../../shared/format/units.ts";
import { appOfAttempt, roleOf } from "../../../shared/protocol/ids.ts";
import { InputError } from "../../../shared/scenario/input-error.ts";
import type { AppAccount, QueueAccount } from "../books/accounts.ts";
import type { Books } from "../books/books.ts";
import { isWithin } from "../books/queue-tree.ts";
import { assessAll } from "../books/queues.ts";
import { appsByName } from "../figures/jobs.ts";
import type { Moment } from "./history.ts";
import type { Story } from "./story.ts";
import { explainApp, explainQueue, type Wait, waitsOf } from "./waits.ts";

export interface Explanation {
  kind: "container" | "app" | "queue";
  /** A container's or an app's id, or a queue's path. */
  id: string;
  /** A sentence or a few to a line. */
  answer: string[];
  /** Of an app or a queue: the chief reasons for its waiting, the longest first. */
  waits: Wait[];
  /** Of a container. */
  history: Moment[];
  /** Of an app or a queue: the first containers that were taken from it. */
  taken: string[];
}

const MOST_TAKEN = 3;

export function explainStory({ container, answer, history }: Story): Explanation {
  return { kind: "container", id: container, answer: [answer], waits: [], history, taken: [] };
}

/** An app by id, attempt or name; or a queue by path or name. */
export function explain(books: Books, word: string): Explanation | undefined {
  assessAll(books);
  const app =
    books.apps.get(roleOf(word) === "am" ? appOfAttempt(word) : word) ?? appsByName(books).get(word);
  if (app) return about("app", app.id, books, [app], (waits) => explainApp(books, app, waits));
  const spec = books.unsubmitted.get(word);
  if (spec) {
    const times = `due at ${formatInstant(spec.atMs)}, and the log ends at ${formatInstant(books.nowMs)}`;
    return about("app", word, books, [], () => [`${word} was never submitted: it was ${times}.`]);
  }
  const queue = books.queues.get(word) ?? queueNamed(books, word);
  if (!queue) return undefined;
  const apps = [...books.apps.values()].filter((one) => isWithin(one.queue, queue.spec.path));
  return about("queue", queue.spec.path, books, apps, (waits) => explainQueue(books, queue, waits));
}

function about(
  kind: Explanation["kind"],
  id: string,
  books: Books,
  apps: AppAccount[],
  answer: (waits: Wait[]) => string[],
): Explanation {
  const waits = waitsOf(books, apps);
  const taken = apps.flatMap((app) => app.firstTaken ?? []).slice(0, MOST_TAKEN);
  return { kind, id, answer: answer(waits), waits, history: [], taken };
}

function queueNamed({ queues }: Books, name: string): QueueAccount | undefined {
  const matches = [...queues.values()].filter(({ spec }) => spec.path.endsWith(`.${name}`));
  if (matches.length < 2) return matches[0];
  const paths = matches.map(({ spec }) => spec.path).join(", ");
  throw new InputError(`${name} could be any of ${paths}. Give the whole path`);
}

/** Every word that `explain` would take, ids apart. */
export function explainable(books: Books): string[] {
  return [...books.queues.keys(), ...appsByName(books).keys(), ...books.unsubmitted.keys()];
}
