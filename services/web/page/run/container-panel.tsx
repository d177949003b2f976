import { useEffect, useState } from "preact/hooks";
import { formatDuration, formatMemory } from "../../../../shared/format/units.ts";
import type { ContainerSpan, StoryView, Timeline } from "../../view.ts";
import { formatMoment } from "../format.ts";
import { Badge, Key } from "../widgets.tsx";
import { endingOf } from "./endings.ts";
import { queueColors } from "./queue-colors.ts";

export type StoryOf = (container: string) => Promise<StoryView | undefined>;

interface Props {
  span: ContainerSpan;
  timeline: Timeline;
  storyOf: StoryOf;
  onClose(): void;
}

export function ContainerPanel({ span, timeline, storyOf, onClose }: Props) {
  const app = timeline.apps[span.app];
  const story = useStory(span, storyOf);
  useEffect(() => {
    const closeOnEscape = ({ key }: KeyboardEvent) => key === "Escape" && onClose();
    addEventListener("keydown", closeOnEscape);
    return () => removeEventListener("keydown", closeOnEscape);
  }, [onClose]);
  return (
    <aside aria-label="Container">
      <div class="card-head">
        <h2>
          {span.am ? "The AM of " : "A container of "}
          {app?.name}
        </h2>
        <button type="button" aria-label="Close" onClick={onClose}>
          ×
        </button>
      </div>
      <p class="id muted">{span.id}</p>
      <p class="facts">
        <Badge kind={endingOf(span)} />
        {app && <Key color={queueColors(timeline)(app.queue)}>{app.queue}</Key>}
        <span>
          {formatMemory(span.mb)} on {timeline.nodes[span.node]?.name} for{" "}
          {formatDuration((span.toMs ?? timeline.toMs) - span.fromMs)}
        </span>
      </p>
      <p class="answer">{story?.answer}</p>
      <ol class="history">
        {story?.history.map(({ t, text }, index) => (
          <li key={index}>
            <time>{formatMoment(t)}</time>
            <span>{text}</span>
          </li>
        ))}
      </ol>
    </aside>
  );
}

function useStory(span: ContainerSpan, storyOf: StoryOf): StoryView | undefined {
  const [told, setTold] = useState<{ id: string; story: StoryView | undefined }>();
  useEffect(() => {
    let wanted = true;
    storyOf(span.id).then((story) => wanted && setTold({ id: span.id, story }));
    return () => {
      wanted = false;
    };
  }, [span, storyOf]);
  return told?.id === span.id ? (told.story ?? outline(span)) : undefined;
}

/** All that the page of a large run keeps of a container that was left alone. */
function outline(span: ContainerSpan): StoryView {
  const ending = span.toMs === undefined ? [] : [{ t: span.toMs, text: endingOf(span) }];
  return {
    answer: span.warned ? "Its explanation is not at hand." : "Nobody asked for this container back.",
    history: [{ t: span.fromMs, text: "granted" }, ...ending],
  };
}
