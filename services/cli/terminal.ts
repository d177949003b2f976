/** All that a command writes goes through here. */
import picocolors from "picocolors";
import { CONTROLS, CONTROLS_BUT_NEWLINE, escaped } from "../../shared/format/controls.ts";

const hasColors = (stream: NodeJS.WriteStream) => Boolean(stream.isTTY) && stream.hasColors();

/** For standard output. They do nothing in a pipe or under NO_COLOR. */
export const colors = picocolors.createColors(hasColors(process.stdout));
export const errorColors = picocolors.createColors(hasColors(process.stderr));

/** Users' text as one inert line. */
export function safe(text: string): string {
  return text.replace(CONTROLS, escaped);
}

/** The same for text whose line breaks are its own, such as an error's message. */
export function safeLines(text: string): string {
  return text.replace(CONTROLS_BUT_NEWLINE, escaped);
}

/** Writes lines to standard output. Users' text in them must have been through `safe` or `table`. */
export function print(...lines: readonly (string | readonly string[])[]): void {
  process.stdout.write(`${lines.flat().join("\n")}\n`);
}

export function printJson(value: unknown): void {
  print(safeLines(JSON.stringify(value, undefined, 2)));
}

/** A command's result: alone as JSON under `--json`, otherwise for a person. */
export function printResult<Result>(
  flags: { json?: boolean | undefined },
  result: Result,
  render: (result: Result) => string | readonly string[],
): void {
  if (flags.json) printJson(result);
  else print(render(result));
}

/** A wrapped line would throw out the count of lines to erase, so the terminal clips them instead. */
const WRAP_OFF = "\x1b[?7l";
const WRAP_ON = "\x1b[?7h";
let passingLines = 0;

/** Shows lines on a terminal's standard error, until the next call or the next note. */
export function showInPassing(lines: readonly string[]): void {
  const erasure = passingLines > 0 ? `\r\x1b[${passingLines}A\x1b[J` : "";
  const text = lines.length > 0 ? `${WRAP_OFF}${lines.join("\n")}\n${WRAP_ON}` : "";
  if (erasure || text) process.stderr.write(erasure + text);
  passingLines = lines.length;
}

/** A remark on standard error, so that it never mixes with a result. */
export function note(text: string): void {
  showInPassing([]);
  process.stderr.write(`${errorColors.dim("note:")} ${safeLines(text)}\n`);
}

/** A word as it must be typed in a shell, for commands that we suggest. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${safe(word).replaceAll("'", `'\\''`)}'`;
}

/**
 * Users' text, made safe and broken between words to fit the terminal, with later lines indented further.
 * In a pipe it stays one line, for grep.
 */
export function paragraph(text: string, indent = 2, hanging = 2): string[] {
  const width = process.stdout.isTTY ? Math.max(40, (process.stdout.columns || 80) - indent - hanging) : 0;
  const lines = (width > 0 && safe(text).match(new RegExp(`\\S.{0,${width - 1}}(?= |$)|\\S+`, "gu"))) || [
    safe(text),
  ];
  return lines.map((line, index) => " ".repeat(index > 0 ? indent + hanging : indent) + line);
}

/** A blank line, a title and the lines; or nothing, if there are none. */
export function section(title: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? ["", colors.bold(title), ...lines] : [];
}

export function verdictBadge(verdict: "pass" | "fail" | "unknown"): string {
  const color = { pass: colors.green, fail: colors.red, unknown: colors.yellow }[verdict];
  return colors.bold(color(verdict.toUpperCase()));
}
