/** YAML text as a tree of nodes with no aliases, in time and memory that the limits bound. */
import {
  Composer,
  CST,
  type Document,
  type ErrorCode,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  type LineCounter,
  type Node,
  Parser,
} from "yaml";
import type { Where } from "./input-error.ts";
import { checkLimit, LIMITS } from "./limits.ts";

export class YamlMistake extends Error {
  readonly offset: number | undefined;

  constructor(problem: string, offset: number | undefined) {
    super(problem);
    this.offset = offset;
  }
}

const OPTIONS = {
  // YAML 1.1's types have no use here, and its ordered map takes quadratic time, as does the search for repeated keys.
  schema: "core",
  resolveKnownTags: false,
  uniqueKeys: false,
  stringKeys: true,
  merge: true,
} as const;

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

/** Throws a `YamlMistake` at the first fault of syntax. */
export function composeYaml(text: string, where: Where, lines?: LineCounter): Document.Parsed {
  // A value takes two characters at least, so most files need no count.
  if (text.length > 2 * LIMITS.values.most) countValues(text, where);
  if (text.includes("&") && text.includes("*")) countCopies(text, where);
  const [first, second] = impatientComposer().compose(tokensOf(text, where, lines), true, text.length);
  const document = first as Document.Parsed;
  const [error] = [...document.errors, ...(second?.errors ?? [])];
  if (error) throw new YamlMistake(`not valid YAML: ${error.message}`, error.pos[0]);
  if (second) throw new YamlMistake("a second YAML document starts here; keep one", second.range[0]);
  inlineAliases(document, where);
  return document;
}

/** The parser needs a kilobyte for a value, so the limits are checked on the way. Ends at a token that is out of place. */
function* tokensOf(text: string, where: Where, lines?: LineCounter): Generator<CST.Token> {
  const parser = new Parser(lines?.addNewLine);
  lines?.addNewLine(0);
  for (const lexeme of new Lexer().lex(text)) {
    for (const token of parser.next(lexeme)) {
      yield token;
      if (token.type === "error") return;
    }
    checkLimit("nesting", parser.stack.length - DOCUMENT_AND_SCALAR, where);
  }
  yield* parser.end();
}

/** For the commonest slips, which the library describes in the terms of YAML's grammar. */
const PLAINER: Partial<Record<ErrorCode, string>> = {
  BLOCK_AS_IMPLICIT_KEY: 'a value holds ": " and needs quotes, or the next line is indented wrongly',
  MULTILINE_IMPLICIT_KEY: 'expected "key: value", with a plain space after the colon',
  NON_STRING_KEY: "a key must be plain text",
};

type Position = number | [start: number] | { offset: number };

/** Left to itself, a composer keeps an `Error` for every mistake and warning. */
function impatientComposer(): Composer {
  let first: YamlMistake | undefined;
  const onError = (at: Position, code: ErrorCode, message: string, isWarning?: boolean) => {
    if (isWarning) return;
    const offset = typeof at === "number" ? at : Array.isArray(at) ? at[0] : at.offset;
    // Each collection around the mistake catches it, and reports it again.
    first ??= new YamlMistake(`not valid YAML: ${PLAINER[code] ?? message}`, offset);
    throw first;
  };
  return Object.assign<Composer, object>(new Composer(OPTIONS), { onError });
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

/**
 * Aliases can take a small file past the limit, and the lexer is several times faster than the parser. This counts
 * only what it can be sure of: a value for each comma, and the copies of collections in brackets.
 */
function countCopies(text: string, where: Where): void {
  type Anchored = { values: number };
  const anchors = new Map<string, Anchored>();
  const open: { anchored: Anchored | undefined; from: number }[] = [];
  let anchored: Anchored | undefined;
  let values = 0;
  for (const lexeme of new Lexer().lex(text)) {
    const type = CST.tokenType(lexeme);
    if (type === "comma") values++;
    else if (type === "alias") values += anchors.get(lexeme.slice(1))?.values ?? 0;
    else if (type === "flow-seq-start" || type === "flow-map-start") open.push({ anchored, from: values });
    else if (type === "flow-seq-end" || type === "flow-map-end") {
      const closed = open.pop();
      if (closed?.anchored) closed.anchored.values = values - closed.from;
    }
    if (type !== "space") anchored = type === "anchor" ? { values: 0 } : undefined;
    if (anchored && type === "anchor") anchors.set(lexeme.slice(1), anchored);
    checkLimit("values", values, where);
  }
}

/** Puts each alias's node in its place, and counts what that comes to. The library would search the document for each. */
function inlineAliases(document: Document, where: Where): void {
  const anchors = new Map<string, Node>();
  let values = 0;
  const inlined = (given: unknown, depth: number, isCopy: boolean): unknown => {
    checkLimit("values", ++values, where);
    checkLimit("nesting", depth, where);
    if (isAlias(given)) {
      const node = anchors.get(given.source);
      if (node) return inlined(node, depth + 1, true);
      throw new YamlMistake(
        `*${given.source} names no anchor; put &${given.source} above it`,
        given.range?.[0],
      );
    }
    if (isNode(given) && given.anchor && !isCopy) anchors.set(given.anchor, given);
    // The user 007 is not the user 7, nor is version 1.10 version 1.1. Where a number is wanted, text is read as one.
    if (isScalar(given) && Number.isFinite(given.value) && String(given.value) !== given.source)
      given.value = given.source;
    if (isSeq(given)) given.items = given.items.map((item) => inlined(item, depth + 1, isCopy));
    for (const pair of isMap(given) ? given.items : []) {
      if (isScalar(pair.key) && pair.key.anchor && !isCopy) anchors.set(pair.key.anchor, pair.key);
      pair.value = inlined(pair.value, depth + 1, isCopy);
    }
    return given;
  };
  inlined(document.contents, 0, false);
}
