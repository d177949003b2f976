import { InputError } from "../input-error.ts";
import { openBytes } from "./bytes.ts";
import { readDynoYarnApp } from "./dynoyarn.ts";
import { type Fields, jsonRecords } from "./json-records.ts";
import { readRumenJob } from "./rumen.ts";
import { readSlsRecord } from "./sls.ts";
import { looksLikeSwim, readSwim } from "./swim.ts";
import { readSynth } from "./synth.ts";
import { Trace, type TraceOptions } from "./trace.ts";

const FORMATS = "SLS, Rumen, SYNTH, SWIM, DynoYARN, a saved /ws/v1/cluster/apps or a ResourceManager log";

type RecordReader = (record: Fields, trace: Trace, options: TraceOptions) => void;

/** Each kind of JSON record, by keys that only it has. */
const RECORD_READERS: [keys: string[], RecordReader][] = [
  [["job.tasks", "num.nodes", "job.start.ms", "job.queue.name"], readSlsRecord],
  [["jobID"], readRumenJob],
  [["workloads"], readSynth],
  [["amResourceRequest"], readDynoYarnApp],
];

/** Reads the files as one trace. Each one's format is told by its content. */
export async function readTrace(files: readonly string[], options: TraceOptions): Promise<Trace> {
  const trace = new Trace();
  for (const file of files) {
    trace.files.push(file);
    const { head, chunks } = await openBytes(file);
    if (/^[\s[]*\{/.test(head)) {
      for await (const record of jsonRecords(chunks, file)) readerOf(record)(record, trace, options);
    } else if (looksLikeSwim(head)) await readSwim(chunks, file, trace, options.swim);
    else {
      await chunks[Symbol.asyncIterator]().return?.();
      throw new InputError(head.trim() ? `this is none of ${FORMATS}` : "the file is empty", { file });
    }
  }
  if (trace.jobs.length === 0) {
    throw new InputError(["the trace has no job that can be replayed.", ...trace.notes].join(" "), {
      file: files.join(", "),
    });
  }
  if (trace.isDated) countFromFirstJob(trace);
  return trace;
}

function readerOf(record: Fields): RecordReader {
  const [, reader] = RECORD_READERS.find(([keys]) => keys.some((key) => key in record.values)) ?? [];
  if (reader) return reader;
  const problem = record.has("nodes")
    ? "this lists nodes, not jobs; give it to --nodes"
    : `this record, with the keys ${Object.keys(record.values).slice(0, 4).join(", ")}, is none of ${FORMATS}`;
  throw new InputError(problem, record.where);
}

function countFromFirstJob({ jobs }: Trace) {
  const firstMs = jobs.reduce((least, { atMs }) => Math.min(least, atMs), Infinity);
  for (const job of jobs) {
    const { recorded } = job;
    job.atMs -= firstMs;
    job.recorded = recorded && {
      ...recorded,
      startMs: recorded.startMs - firstMs,
      endMs: recorded.endMs - firstMs,
    };
  }
}
