import { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from "yaml";
import { describePath, isMapping, type Locate, type Mapping, type Path } from "./draft.ts";
import { InputError } from "./input-error.ts";

/** Parses a scenario, and keeps what is needed to find the line of any value in it. */
export function parseYaml(text: string, file: string): { value: Mapping; locate: Locate } {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true, logLevel: "error" });
  const lineAt = (offset: number | undefined) =>
    offset === undefined ? undefined : lineCounter.linePos(offset).line;
  const [error] = document.errors;
  if (error) throw new InputError(`not valid YAML: ${error.message}`, { file, line: lineAt(error.pos[0]) });
  const value: unknown = document.toJS() ?? {};
  if (!isMapping(value)) {
    throw new InputError("a scenario is a YAML mapping, with keys such as cluster, scheduler and apps", {
      file,
    });
  }
  return {
    value,
    locate: (path) => ({ key: describePath(path), file, line: lineAt(offsetOf(document.contents, path)) }),
  };
}

/** Where the deepest part of the path that exists begins. */
function offsetOf(root: unknown, path: Path): number | undefined {
  let offset: number | undefined;
  let node = root;
  for (const key of path) {
    const pair = isMap(node)
      ? node.items.find((item) => isScalar(item.key) && `${item.key.value}` === key)
      : undefined;
    const item = isSeq(node) ? node.items[Number(key)] : undefined;
    const start = pair?.key ?? item;
    if (!isNode(start)) break;
    offset = start.range?.[0];
    node = pair ? pair.value : item;
  }
  return offset;
}
