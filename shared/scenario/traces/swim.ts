/** SWIM lists only times and bytes, so a stated model turns them into tasks. */
import { formatDuration, formatMemory } from "../../format/units.ts";
import type { TaskGroup } from "../../protocol/work.ts";
import { InputError, quote, type Where } from "../input-error.ts";
import type { SwimModel } from "../schema/workload.ts";
import { type Chunks, wholeLines } from "./bytes.ts";
import { asName, MAP, REDUCE, reducesAfterMaps, type Trace } from "./trace.ts";

const MB = 2 ** 20;
const COLUMNS = ["name", "submit time", "gap", "input bytes", "shuffle bytes", "output bytes"];
const LATEST_SECOND = Number.MAX_SAFE_INTEGER / 1000;
const NUMBER = /^\d+(\.\d*)?(e\+?\d+)?$/i;

/** Tabs as SWIM writes them, or what a spreadsheet or an editor leaves in their place. */
function cellsOf(line: string): string[] {
  const separator = ["\t", ";", ","].find((mark) => line.includes(mark)) ?? / +/;
  return line
    .replace(/^[ \ufeff]+/, "")
    .split(separator)
    .map((cell) => cell.trim().replace(/^"(.*)"$/, "$1"));
}

const linesOf = (block: Buffer) => block.toString().replace(/\r\n?/g, "\n").replace(/\n$/, "").split("\n");

const numbersIn = (cells: string[]) => cells.slice(1, 6).filter((cell) => NUMBER.test(cell)).length;

export const looksLikeSwim = (head: string) =>
  head.split(/[\r\n]+/, 20).some((line) => numbersIn(cellsOf(line)) >= 4);

export async function readSwim(chunks: Chunks, file: string, trace: Trace, model: SwimModel): Promise<void> {
  trace.note(describe(model));
  let hasBegun = false;
  let line = 0;
  for await (const block of wholeLines(chunks, file)) {
    for (const text of linesOf(block)) {
      line++;
      if (!text || /^[\s,;"]*(#|$)/.test(text)) continue;
      const cells = cellsOf(text);
      // Above the first job, a line with no figures is a title or a header.
      hasBegun ||= numbersIn(cells) > 1;
      if (/^(grand )?(totals?|sum):?$/i.test(cells[0] ?? ""))
        trace.tally("row", "of totals left out", `line ${line}`);
      else if (hasBegun) addJob(cells, { file, line }, trace, model);
    }
  }
}

function addJob(cells: string[], where: Where, trace: Trace, model: SwimModel) {
  const [, seconds = 0, , input = 0, shuffle = 0] = COLUMNS.map((column, index) => {
    const cell = cells[index];
    if (index === 0 || (NUMBER.test(cell ?? "") && Number(cell) < (index === 1 ? LATEST_SECOND : 2 ** 63)))
      return Number(cell);
    const found = cell ? `not ${quote(cell)}` : `but is empty; a SWIM line has ${COLUMNS.join(", ")}`;
    throw new InputError(`column ${index + 1}, the ${column}, must be a plain number, ${found}`, where);
  });
  const phase = (
    { name, priority }: typeof MAP | typeof REDUCE,
    bytes: number,
    count: number,
    memory: number,
  ) => ({
    name,
    priority,
    count,
    memory,
    vcores: 1,
    durationMs: Math.round(model.taskOverheadMs + (1000 * bytes) / count / (model.throughput * MB)),
  });
  const maps = Math.max(1, Math.ceil(input / (model.inputPerMap * MB)));
  const reduces = Math.ceil(shuffle / (model.shufflePerReduce * MB));
  const tasks: TaskGroup[] = [phase(MAP, input, maps, model.mapMemory)];
  if (reduces > 0) tasks.push(phase(REDUCE, shuffle, reduces, model.reduceMemory));
  const index = trace.jobs.length;
  const job = {
    name: asName(cells[0] ?? "") || `job${index}`,
    queue: undefined,
    user: `user${(index % model.users) + 1}`,
    atMs: Math.round(seconds * 1000),
    am: { memory: model.amMemory, vcores: 1 },
    tasks: reducesAfterMaps(tasks),
  };
  trace.add(job, where);
}

function describe(model: SwimModel): string {
  const size = (key: keyof SwimModel) => formatMemory(Number(model[key]));
  return (
    `SWIM gives only times and bytes, so jobs are modelled: a ${size("amMemory")} AM, a ${size("mapMemory")} map ` +
    `per ${size("inputPerMap")} of input, a ${size("reduceMemory")} reduce per ${size("shufflePerReduce")} of ` +
    `shuffle, ${formatDuration(model.taskOverheadMs)} a task plus its bytes at ${size("throughput")}/s, and ` +
    `${model.users} users. --set swim.KEY=VALUE changes this.`
  );
}
