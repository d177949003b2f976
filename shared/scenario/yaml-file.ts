import {
  Composer,
  CST,
  type Document,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  type Pair,
  type ParseOptions,
  Parser,
  type SchemaOptions,
  visit,
} from "yaml";
import { describePath, isMapping, type Locate, type Mapping, type Path } from "./draft.ts";
import { countLineEnds } from "./files.ts";
import { InputError, type Where } from "./input-error.ts";
import { checkLimit, LIMITS } from "./limits.ts";

/** The entries of each mapping in a document, by key. */
type Pairs = Map<unknown, Map<string, Pair>>;

/** What is on the parser's stack beside the open collections. */
const DOCUMENT_AND_SCALAR = 2;
const VALUE_STARTS = new Set<CST.TokenType>([
  "scalar",
  "single-quoted-scalar",
  "double-quoted-scalar",
  "alias",
  "flow-map-start",
  "flow-seq-start",
]);

/** Parses a scenario, and keeps what is needed to find the line of any value in it. */
export function parseYaml(text: string, file: string): { value: Mapping; locate: Locate } {
  // The parser keeps an object for every line, even a blank one.
  checkLimit("scenarioLines", countLineEnds(text), { file });
  const lineCounter = new LineCounter();
  const { document, second } = compose(text, { file }, { merge: true, uniqueKeys: false }, lineCounter);
  const lineAt = (offset: number | undefined) =>
    offset === undefined ? undefined : lineCounter.linePos(offset).line;
  const [error] = document.errors;
  if (error) throw new InputError(`not valid YAML: ${error.message}`, { file, line: lineAt(error.pos[0]) });
  if (second)
    throw new InputError("a second YAML document starts here; keep one", {
      file,
      line: lineAt(second.range[0]),
    });
  const pairs = indexPairs(document, file, lineAt);
  const value = expanded(document, { file });
  if (value === null) throw new InputError("the file is empty", { file });
  if (!isMapping(value)) {
    throw new InputError("a scenario is a YAML mapping, with keys such as cluster, scheduler and apps", {
      file,
    });
  }
  return {
    value,
    locate: (path) => ({
      key: describePath(path),
      file,
      line: lineAt(offsetOf(document.contents, path, pairs)),
    }),
  };
}

/** The parser needs a kilobyte for a value, so the limits are checked on the way. */
function compose(
  text: string,
  where: Where,
  options: ParseOptions & SchemaOptions = {},
  lineCounter = new LineCounter(),
) {
  // A value takes two characters at least, so most files need no count.
  if (text.length > 2 * LIMITS.values.most) countValues(text, where);
  const parser = new Parser(lineCounter.addNewLine);
  lineCounter.addNewLine(0);
  function* tokens() {
    for (const lexeme of new Lexer().lex(text)) {
      yield* parser.next(lexeme);
      checkLimit("nesting", parser.stack.length - DOCUMENT_AND_SCALAR, where);
    }
    yield* parser.end();
  }
  const composer = new Composer({ ...options, logLevel: "error" });
  const [first, second] = composer.compose(tokens(), true, text.length);
  return { document: first as Document.Parsed, second };
}

/** A dash, comma, anchor or other mark goes with a value, if only an empty one. So each kind of mark is a count of them too. */
function countValues(text: string, where: Where): void {
  const counts = new Map<CST.TokenType, number>();
  for (const lexeme of new Lexer().lex(text)) {
    const type = CST.tokenType(lexeme);
    if (type === null || type === "space") continue;
    const kind = VALUE_STARTS.has(type) ? "scalar" : type;
    const count = (counts.get(kind) ?? 0) + 1;
    counts.set(kind, count);
    checkLimit("values", count, where);
  }
}

/** Also refuses a repeated key, which the parser's own search takes quadratic time to find. */
function indexPairs(
  document: Document,
  file: string,
  lineAt: (offset?: number) => number | undefined,
): Pairs {
  const pairs: Pairs = new Map();
  visit(document, {
    Map(_, map) {
      const byKey = new Map<string, Pair>();
      for (const pair of map.items) {
        if (!isScalar(pair.key) || pair.key.source === "<<") continue;
        const key = String(pair.key.value);
        if (byKey.has(key))
          throw new InputError("is given twice; keep one", { file, line: lineAt(pair.key.range?.[0]), key });
        byKey.set(key, pair);
      }
      pairs.set(map, byKey);
    },
  });
  return pairs;
}

/** Where the deepest part of the path that exists begins. */
function offsetOf(root: unknown, path: Path, pairs: Pairs): number | undefined {
  let offset: number | undefined;
  let node = root;
  for (const key of path) {
    const pair = pairs.get(node)?.get(String(key));
    const item = isSeq(node) ? node.items[Number(key)] : undefined;
    const start = pair?.key ?? item;
    if (!isNode(start)) break;
    offset = start.range?.[0];
    node = pair ? pair.value : item;
  }
  return offset;
}

/** The value of a flag, such as `15s`, `true` or `{ memory: 2GB }`. Text that is no YAML stays text. */
export function parseYamlValue(text: string, where: Where): unknown {
  const { document, second } = compose(text, where);
  const isStructured = /^\s*[[{"']/.test(text);
  const error = second ? "it holds two documents" : document.errors[0]?.message;
  if (error && isStructured) throw new InputError(`not valid YAML: ${error}`, where);
  return error || !(isStructured || isScalar(document.contents)) ? text : (expanded(document, where) ?? text);
}

/** Aliases share their value, so expanding costs nothing until it is walked. This walk is bounded. */
function expanded(document: Document, where: Where): unknown {
  let values = 0;
  const measure = (value: unknown, depth: number) => {
    checkLimit("values", ++values, where);
    checkLimit("nesting", depth, where);
    if (typeof value === "object" && value)
      for (const inner of Object.values(value)) measure(inner, depth + 1);
  };
  try {
    const value: unknown = document.toJS({ maxAliasCount: 100_000 });
    measure(value, 0);
    return value;
  } catch (error) {
    if (error instanceof InputError) throw error;
    const { message } = error as Error;
    if (/alias count/.test(message)) checkLimit("values", Infinity, where);
    throw new InputError(`not valid YAML: ${message}`, where);
  }
}
