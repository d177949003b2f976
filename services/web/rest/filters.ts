/** The query parameters of the lists. */
import { AppState, FinalStatus } from "../../../shared/protocol/records.ts";
import type { ApplicationReport } from "../../../shared/protocol/reports.ts";
import { RestError } from "./rest-error.ts";
import type { Rm } from "./rm.ts";

/** The values of parameters that may be repeated or hold commas; undefined if there are none. */
export function listed(query: URLSearchParams, ...names: string[]): string[] | undefined {
  const words = names.flatMap((name) => query.getAll(name)).flatMap((text) => text.split(","));
  const values = words.map((word) => word.trim()).filter(Boolean);
  return values.length > 0 ? values : undefined;
}

export function choices<Choice extends string>(
  options: readonly Choice[],
  words: string[] | undefined,
): Choice[] | undefined {
  return words?.map((word) => {
    const choice = options.find((option) => option === word.toUpperCase());
    if (choice) return choice;
    throw new RestError(400, `${word} is not one of ${options.join(", ")}.`);
  });
}

function wholeNumber(query: URLSearchParams, name: string, least: number): number | undefined {
  const text = query.get(name);
  if (!text) return undefined;
  if (/^\d+$/.test(text) && Number(text) >= least) return Number(text);
  throw new RestError(400, `${name} must be a whole number, ${least} or more.`);
}

function period(query: URLSearchParams, name: string): (unixMs: number) => boolean {
  const begin = wholeNumber(query, `${name}Begin`, 0) ?? 0;
  const end = wholeNumber(query, `${name}End`, 0) ?? Infinity;
  if (begin > end) throw new RestError(400, `${name}End must not be before ${name}Begin.`);
  return (unixMs) => begin <= unixMs && unixMs <= end;
}

function sharesOne(wanted: string[] | undefined, values: string[]): boolean {
  return !wanted || wanted.some((word) => values.some((value) => value.toLowerCase() === word.toLowerCase()));
}

export async function matchingApps(query: URLSearchParams, rm: Rm): Promise<ApplicationReport[]> {
  const states = choices(AppState.options, listed(query, "states", "state"));
  const finalStatuses = choices(FinalStatus.options, listed(query, "finalStatus"));
  const [types, tags] = [listed(query, "applicationTypes"), listed(query, "applicationTags")];
  const [started, finished] = [period(query, "startedTime"), period(query, "finishedTime")];
  const limit = wholeNumber(query, "limit", 1);
  const [user, name, queue] = ["user", "name", "queue"].map((key) => query.get(key));
  const matches = (app: ApplicationReport) =>
    (!user || app.user === user) &&
    (!name || app.name === name) &&
    (!queue || `.${app.queue}.`.includes(`.${queue}.`)) &&
    sharesOne(finalStatuses, [app.finalStatus]) &&
    sharesOne(types, [app.applicationType]) &&
    sharesOne(tags, app.tags) &&
    started(rm.unixMs(app.submittedMs)) &&
    finished(rm.unixMs(app.endedMs));
  return (await rm.apps(states)).filter(matches).slice(0, limit);
}
