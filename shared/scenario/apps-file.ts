/** Apps in a file of their own, as one JSON object a line. That reads many times faster than YAML. */
import { describePath, type Locate } from "./draft.ts";
import { readText } from "./files.ts";
import { InputError, type Where } from "./input-error.ts";
import { checkLimit } from "./limits.ts";

export function readAppsFile(file: string, namedAt: Where): { apps: unknown[]; locate: Locate } {
  const [apps, lines]: [unknown[], number[]] = [[], []];
  let line = 0;
  for (const [text] of readText(file, "appsBytes", namedAt).matchAll(/[^\n]*\n?/g)) {
    line++;
    if (!text.trim()) continue;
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
