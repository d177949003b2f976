/** The dashboard: the run's page, fetched again and again. */
import { useEffect, useState } from "preact/hooks";
import type { RunView, StoryView } from "../view.ts";
import { RunPage } from "./run/run-page.tsx";
import { Header } from "./widgets.tsx";

const REFRESH_MS = 1000;

async function fetchJson<Body>(path: string): Promise<Body | undefined> {
  try {
    const response = await fetch(path);
    return response.ok ? await response.json() : undefined;
  } catch {
    return undefined;
  }
}

const storyOf = (container: string) => fetchJson<StoryView>(`view/${encodeURIComponent(container)}`);

export function LivePage() {
  const [run, setRun] = useState<RunView>();
  const [connected, setConnected] = useState(true);
  useEffect(() => {
    const refresh = async () => {
      if (!document.hidden) {
        const latest = await fetchJson<RunView>("view");
        setConnected(latest !== undefined);
        if (latest) setRun(latest);
      }
      setTimeout(refresh, REFRESH_MS);
    };
    refresh();
  }, []);
  if (!run)
    return (
      <main>
        <Header title="Connecting…" />
      </main>
    );
  const status = !connected ? "disconnected" : run.summary.violations.length > 0 ? "fail" : "live";
  return <RunPage {...{ run, storyOf, status }} />;
}
