/** The browser's entry. A page carries its data with it, gzipped, in blocks that are opened when needed. */
import { render } from "preact";
import type { PageData, StoryView } from "../view.ts";
import { ComparePage } from "./compare-page.tsx";
import { ConformPage } from "./conform-page.tsx";
import { LivePage } from "./live-page.tsx";
import { RunPage } from "./run/run-page.tsx";

async function unpack<Value>(block: string): Promise<Value> {
  const { body } = await fetch(`data:;base64,${document.getElementById(block)?.textContent}`);
  return new Response(body?.pipeThrough(new DecompressionStream("gzip"))).json();
}

let stories: Promise<Record<string, StoryView>> | undefined;

async function storyOf(container: string): Promise<StoryView | undefined> {
  stories ??= unpack("stories");
  return (await stories)[container];
}

function Page({ data }: { data: PageData }) {
  switch (data.kind) {
    case "live":
      return <LivePage />;
    case "run":
      return <RunPage run={data.run} storyOf={storyOf} />;
    case "conform":
      return <ConformPage conformance={data.conformance} />;
    case "compare":
      return <ComparePage comparison={data.comparison} />;
  }
}

unpack<PageData>("data").then((data) => {
  document.getElementById("loading")?.remove();
  render(<Page data={data} />, document.body.appendChild(document.createElement("div")));
});
