/** A run folder's own copy of its scenario, which replays wherever the folder is moved. */

import { constants, readFileSync, statSync } from "node:fs";
import { copyFile, mkdir, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { Document, isCollection, isPair, isScalar, visit } from "yaml";
import * as z from "zod";
import { toAppsFile } from "./apps-file.ts";
import { kindOf, unreadable } from "./files.ts";
import { InputError } from "./input-error.ts";
import type { Scenario, Source } from "./model.ts";
import { isAboutSettings } from "./notes.ts";
import { FORMAT } from "./schema/document.ts";
import { toDocument } from "./to-document.ts";

const SOURCES_FILE = "sources.json";
const TRACE_FOLDER = "trace";
const APPS_FILE = "apps.jsonl";
/** Apps and task groups together. More would be slow to read as YAML, and then too large for a scenario file. */
const MOST_INLINE = 1000;

/** Writes `scenario.yaml`, which names no file outside the folder but a policy's module. */
export async function saveScenario(scenario: Scenario, folder: string): Promise<void> {
  const { trace, apps, sources } = scenario;
  const notes = scenario.notes.filter((note) => !isAboutSettings(note));
  const own = apps.filter(({ traced }) => !traced);
  const isCopied = trace?.apps === apps.length - own.length && trace.files.every(isRegularFile);
  const written = isCopied ? own : apps;
  const plain = toDocument({ ...scenario, apps: written }, isCopied ? trace.settings.defaults : undefined);
  if (written.reduce((sum, { tasks }) => sum + 1 + tasks.length, 0) > MOST_INLINE) {
    await writeFile(join(folder, APPS_FILE), toAppsFile(plain.apps as unknown[]));
    plain.apps = APPS_FILE;
  }
  const document = {
    format: FORMAT,
    ...plain,
    ...(isCopied && { trace: await copyTrace(trace.files, folder), ...trace.settings }),
    ...(notes.length > 0 && { notes }),
    sources: SOURCES_FILE,
  };
  await writeFile(join(folder, SOURCES_FILE), `${JSON.stringify(sources)}\n`);
  await writeFile(join(folder, "scenario.yaml"), toYaml(document));
}

/** A pipe cannot be read a second time. */
const isRegularFile = (file: string) => statSync(file, { throwIfNoEntry: false })?.isFile() ?? false;

async function copyTrace(files: string[], folder: string): Promise<string[]> {
  await mkdir(join(folder, TRACE_FOLDER), { recursive: true });
  const copies: string[] = [];
  for (const [index, file] of files.entries()) {
    const plain = `${TRACE_FOLDER}/${basename(file)}`;
    const copy = copies.includes(plain) ? `${TRACE_FOLDER}/${index}-${basename(file)}` : plain;
    await copyFile(file, join(folder, copy), constants.COPYFILE_FICLONE);
    copies.push(copy);
  }
  return copies;
}

/** YAML with each innermost mapping or list on one line. */
export function toYaml(value: object): string {
  const document = new Document(value, { aliasDuplicateObjects: false });
  visit(document, (key, node, ancestors) => {
    if (!isCollection(node) || key === null) return;
    const values = node.items.map((item) => (isPair(item) ? item.value : item));
    const isShort = values.every((one) => isScalar(one) && String(one.value).length < 60);
    node.flow = isShort && ancestors.length > 1;
  });
  return document.toString({ lineWidth: 0 });
}

const SavedSources = z.record(
  z.string(),
  z.object({ key: z.string(), file: z.string(), line: z.int().optional() }),
);

/** Where a saved scenario's settings first came from. Only explanations use it, so the file may be gone. */
export function readSavedSources(file: string, current: Record<string, Source>): Record<string, Source> {
  if (!kindOf(file)) return current;
  const flagged = Object.entries(current).filter(([, source]) => source.file.startsWith("--"));
  try {
    const saved = SavedSources.parse(JSON.parse(readFileSync(file, "utf8"))) as Record<string, Source>;
    return { ...saved, ...Object.fromEntries(flagged) };
  } catch (error) {
    throw (error as NodeJS.ErrnoException).code
      ? unreadable(error, file)
      : new InputError("is damaged; delete it", { file });
  }
}
