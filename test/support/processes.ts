import { execFileSync } from "node:child_process";

function table() {
  const lines = execFileSync("ps", ["-A", "-o", "pid=,ppid=,stat="], { encoding: "utf8" }).trim().split("\n");
  return lines
    .map((line) => line.trim().split(/\s+/))
    .map(([pid, parent, state]) => ({ pid: Number(pid), parent: Number(parent), state: state[0] }));
}

/** Each has a `pid`, and a `state` that is T if it is stopped. */
export function descendants(pid: number, all = table()) {
  return all
    .filter(({ parent }) => parent === pid)
    .flatMap((child) => [child, ...descendants(child.pid, all)]);
}

/** Those that have not ended. A zombie has. */
export function stillRunning(pids: number[]) {
  return table()
    .filter(({ pid, state }) => pids.includes(pid) && state !== "Z")
    .map(({ pid }) => pid);
}
