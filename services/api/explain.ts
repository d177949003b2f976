import { InputError } from "../../shared/scenario/input-error.ts";
import { nearest } from "../../shared/scenario/suggest.ts";
import { type Explanation, explainStory } from "../checker/explain/explain.ts";
import { openRun, replayRun } from "../checker/saved-run.ts";

export type { Explanation };

/**
 * Says why a container was taken, or why an app or a queue waited, as `usurp explain` does.
 *
 * @example
 * const { answer } = await explain("runs/rebalance-1", "root.serve");
 */
export async function explain(folder: string, id: string): Promise<Explanation> {
  const word = id.trim();
  let forgotten: Explanation | undefined;
  const checker = await replayRun(await openRun(folder), {
    wanted: (container) => container === word,
    onStory: (story) => {
      forgotten ??= explainStory(story);
    },
  });
  const found = forgotten ?? checker.explain(word);
  if (found) return found;
  const near = nearest(word, checker.names());
  const advice = near
    ? `Did you mean ${near}?`
    : "Give a container's id, an app's name or id, or a queue's path";
  throw new InputError(`${folder} has no container, app or queue ${word}. ${advice}`);
}
