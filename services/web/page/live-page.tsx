/** The dashboard: the run's page, fetched again and again. */
import { useEffect, useState } from "preact/hooks";
import type { RunView, StoryView } from "../view.ts";
import { readJson } from "./read-json.ts";
import { NODES_A_PAGE } from "./run/node-timeline.tsx";
import { RunPage } from "./run/run-page.tsx";
import { Header } from "./widgets.tsx";

const REFRESH_MS = 1000;
const PATIENCE_MS = 5000;

async function fetchJson<Body>(path: string): Promise<Body | undefined> {
  try {
    const response = await fetch(path);
    return response.ok ? await readJson<Body>(response) : undefined;
  } catch {
    return undefined;
  }
}

const storyOf = (container: string) => fetchJson<StoryView>(`view/${encodeURIComponent(container)}`);

export function LivePage() {
  const [run, setRun] = useState<RunView>();
  const [connected, setConnected] = useState(true);
  const [shownNodes, showNodes] = useState(() => [...Array(NODES_A_PAGE).keys()]);
  const path = `view?nodes=${shownNodes.join()}`;
  useEffect(() => {
    let wanted = true;
    const refresh = async () => {
      // A cluster that is paused or cut off refuses nothing: it just never answers.
      const patience = setTimeout(() => wanted && setConnected(false), PATIENCE_MS);
      const latest = await fetchJson<RunView>(path);
      clearTimeout(patience);
      if (!wanted) return;
      setConnected(latest !== undefined);
      if (latest) setRun(latest);
    };
    (async () => {
      while (wanted) {
        if (!document.hidden) await refresh();
        await new Promise((resume) => setTimeout(resume, REFRESH_MS));
      }
    })();
    return () => {
      wanted = false;
    };
  }, [path]);
  if (!run)
    return (
      <main>
        <Header title="Connecting…" />
      </main>
    );
  const status = !connected ? "disconnected" : run.summary.violations.length > 0 ? "fail" : "live";
  return <RunPage {...{ run, storyOf, status }} onShowNodes={showNodes} />;
}
