/** The browser's entry. A page carries its data with it, gzipped, in blocks that are opened when needed. */
import { render } from "preact";
import { type PageData, type Stories, storyBlockOf, type Timeline } from "../view.ts";
import { ComparePage } from "./compare-page.tsx";
import { ConformPage } from "./conform-page.tsx";
import { LivePage } from "./live-page.tsx";
import { readJson } from "./read-json.ts";
import type { StoryOf } from "./run/container-panel.tsx";
import { RunPage } from "./run/run-page.tsx";

async function unpack<Value>(block: string): Promise<Value | undefined> {
  const element = document.getElementById(block);
  if (!element) return undefined;
  const { body } = await fetch(`data:;base64,${element.textContent}`);
  return readJson(new Response(body?.pipeThrough(new DecompressionStream("gzip"))));
}

function storiesOf({ containers }: Timeline): StoryOf {
  return async (container) => {
    const block = storyBlockOf(containers.findIndex(({ id }) => id === container));
    return (await unpack<Stories>(block))?.[container];
  };
}

function Page({ data }: { data: PageData }) {
  switch (data.kind) {
    case "live":
      return <LivePage />;
    case "run":
      return <RunPage run={data.run} storyOf={storiesOf(data.run.timeline)} />;
    case "conform":
      return <ConformPage conformance={data.conformance} />;
    case "compare":
      return <ComparePage comparison={data.comparison} />;
  }
}

unpack<PageData>("data").then((data) => {
  if (!data) return;
  document.getElementById("loading")?.remove();
  render(<Page data={data} />, document.body.appendChild(document.createElement("div")));
});
