/** A Hadoop submission as ours. */
import type { Submission } from "../../shared/protocol/calls/client-to-rm.ts";
import { ANY } from "../../shared/protocol/records.ts";
import { javaError } from "./exceptions.ts";
import { appText } from "./ids.ts";
import { commandWork } from "./launch-script.ts";
import type { SubmissionContext } from "./schema/client-protocol.ts";
import type { Site } from "./site.ts";
import { checkTokenFile } from "./token-file.ts";
import type { Read } from "./wire/protobuf.ts";

type Context = Read<typeof SubmissionContext>;

/** Carries the key from which the NM makes each attempt's token. The AM itself never sees it. */
export const APP_KEY_VARIABLE = "USURP_APP_KEY";

function managedAm(site: Site, app: string, { amLaunchContext, amRequests, resource }: Context) {
  const size = amRequests.find(({ resourceName }) => resourceName === ANY)?.capability ?? resource;
  if (!size || !amLaunchContext) {
    const message = "A managed AM needs both a resource and a launch context.";
    throw javaError({ name: "InvalidResourceRequestException", message });
  }
  checkTokenFile(amLaunchContext.tokens);
  const work = commandWork(site, amLaunchContext);
  Object.assign(work.environment, {
    APPLICATION_WEB_PROXY_BASE: `/proxy/${app}`,
    APP_SUBMIT_TIME_ENV: String(Date.now()),
    [APP_KEY_VARIABLE]: site.tokens.appKey(app).toString("base64"),
  });
  return { resource: size, work };
}

export function submission(site: Site, context: Context, user: string): Submission {
  const applicationId = appText(context.applicationId);
  return {
    applicationId,
    applicationName: context.name,
    user,
    queue: context.queue,
    priority: context.priority?.priority,
    applicationType: context.applicationType,
    tags: context.tags,
    maxAppAttempts: context.maxAttempts > 0 ? context.maxAttempts : undefined,
    keepContainersAcrossApplicationAttempts: context.keepContainers,
    nodeLabelExpression: context.nodeLabelExpression || undefined,
    am: context.unmanaged ? undefined : managedAm(site, applicationId, context),
  };
}
