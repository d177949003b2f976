/** The RM hands out long lists a page at a time. These read them whole. */
import type { ReplyBody, RequestBody } from "./messages.ts";
import type { AppState } from "./records.ts";
import type { ApplicationReport, NodeReport } from "./reports.ts";

type Listing = "getApplications" | "getClusterNodes";
type Ask = <Call extends Listing>(call: Call, body: RequestBody<Call>) => Promise<ReplyBody<Call>>;

export async function allApplications(ask: Ask, states?: AppState[]): Promise<ApplicationReport[]> {
  const all: ApplicationReport[] = [];
  for (;;) {
    const { applications, more } = await ask("getApplications", { states, after: all.at(-1)?.applicationId });
    all.push(...applications);
    if (!more) return all;
  }
}

export async function allNodes(ask: Ask): Promise<NodeReport[]> {
  const all: NodeReport[] = [];
  for (;;) {
    const { nodes, more } = await ask("getClusterNodes", { offset: all.length });
    all.push(...nodes);
    if (!more) return all;
  }
}
