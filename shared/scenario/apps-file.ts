/** Apps in a file of their own, as one JSON object a line. That reads many times faster than YAML. */
import { describePath, type Locate } from "./draft.ts";
import { countLineEnds, readText } from "./files.ts";
import { InputError, type Where } from "./input-error.ts";
import { checkLimit } from "./limits.ts";

export function readAppsFile(file: string, namedAt: Where): { apps: unknown[]; locate: Locate } {
  const [apps, lines]: [unknown[], number[]] = [[], []];
  const whole = readText(file, "appsBytes", namedAt);
  let [line, lastEnd] = [1, 0];
  for (const { 0: text, index } of whole.matchAll(/\S[^\n]*/g)) {
    line += countLineEnds(whole, lastEnd, index);
    lastEnd = index + text.length;
    checkLimit("lineBytes", text.length, { file, line });
    checkLimit("apps", apps.push(parseLine(text, { file, line })), { file, line });
    lines.push(line);
  }
  return { apps, locate: (path) => ({ key: describePath(path), file, line: lines[Number(path[1])] }) };
}

function parseLine(text: string, where: Where): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InputError(`each line must be one app in JSON: ${(error as Error).message}`, where);
  }
}

export const toAppsFile = (apps: unknown[]) => apps.map((app) => `${JSON.stringify(app)}\n`).join("");
