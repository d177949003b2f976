/** The body of a POST to `/apps`, turned into an app of a scenario. */
import * as z from "zod";
import { APPLICATION_ID } from "../../../shared/protocol/ids.ts";
import { InputError } from "../../../shared/scenario/input-error.ts";
import { parseScenario } from "../../../shared/scenario/load.ts";
import type { AppSpec } from "../../../shared/scenario/model.ts";
import { parseYaml } from "../../../shared/scenario/yaml-file.ts";

/** Hadoop's body describes only the AM's launch, so the tasks travel in this variable of its environment. */
const WORKLOAD = "USURP_APP";

/** Hadoop reads numbers and booleans in quotes too, and a list of one without its brackets. */
const integer = z.coerce.number().int();
const flag = z.union([z.boolean(), z.stringbool()]);
const listOf = <Item>(item: z.ZodType<Item>) => z.union([z.array(item), item.transform((one) => [one])]);
const text = z.string().max(1000);

export const RestSubmission = z.object({
  "application-id": z.string().regex(APPLICATION_ID, "must be an id from POST /apps/new-application"),
  "application-name": text.optional(),
  "application-type": text.optional(),
  "application-tags": z.object({ tag: listOf(text).pipe(z.array(text).max(10)).optional() }).optional(),
  queue: text.optional(),
  priority: integer.optional(),
  resource: z.object({ memory: integer.optional(), vCores: integer.optional() }).optional(),
  "max-app-attempts": integer.optional(),
  "keep-containers-across-application-attempts": flag.optional(),
  "unmanaged-AM": flag.optional(),
  "app-node-label-expression": text.optional(),
  "am-container-spec": z
    .object({
      environment: z
        .object({ entry: listOf(z.object({ key: z.string(), value: z.string() })).optional() })
        .nullish(),
    })
    .optional(),
});
type RestSubmission = z.infer<typeof RestSubmission>;

const Workload = z.strictObject({
  tasks: z.unknown().optional(),
  onPreempt: z.unknown().optional(),
});

function workloadOf(submission: RestSubmission): z.infer<typeof Workload> {
  const variable = submission["am-container-spec"]?.environment?.entry?.find(({ key }) => key === WORKLOAD);
  const { data, error } = Workload.safeParse(variable ? parseYaml(variable.value, WORKLOAD).value : {});
  if (error) throw new InputError(`${WORKLOAD} takes tasks and onPreempt, and nothing else`);
  return data;
}

/** The body's command is never run: the built-in AM stands in for it. */
export function appOfSubmission(submission: RestSubmission, user: string): AppSpec {
  const { tasks, onPreempt } = workloadOf(submission);
  const { resource, priority = -1, "max-app-attempts": attempts = 0 } = submission;
  const app = {
    name: submission["application-name"] || "N/A",
    queue: submission.queue || undefined,
    user,
    priority: priority < 0 ? undefined : priority,
    maxAttempts: attempts > 0 ? attempts : undefined,
    keepContainers: submission["keep-containers-across-application-attempts"],
    label: submission["app-node-label-expression"] || undefined,
    am: {
      memory: resource?.memory,
      vcores: resource?.vCores,
      unmanaged: submission["unmanaged-AM"],
      onPreempt,
    },
    tasks,
  };
  return parseScenario({ apps: [app] }).apps[0] as AppSpec;
}
