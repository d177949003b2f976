export interface Where {
  file: string;
  line?: number | undefined;
  key?: string | undefined;
}

/** A mistake in what the user gave us. Its message says where, and what would be right. */
export class InputError extends Error {
  override readonly name = "InputError";

  constructor(problem: string, where?: Where) {
    super(shortened(where ? `${describePlace(where)}: ${problem}` : problem));
  }
}

const KEPT_AT_EACH_END = 1000;

/** A key or a name may be as long as its file. The place is at the start of a message, and the advice at its end. */
const shortened = (message: string) =>
  message.length > 3 * KEPT_AT_EACH_END
    ? `${message.slice(0, KEPT_AT_EACH_END)}...${message.slice(-KEPT_AT_EACH_END)}`
    : message;

export function describePlace({ file, line, key }: Where): string {
  return `${file}${line ? `:${line}` : ""}${key ? `: ${key}` : ""}`;
}

/** A user's value as a message shows it: short, on one line, with no control characters. */
export function quote(value: unknown): string {
  if (Array.isArray(value)) return "a list";
  if (typeof value === "object") return value ? "a mapping" : "nothing";
  if (typeof value !== "string") return String(value);
  return JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}...` : value);
}
