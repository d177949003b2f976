import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { crc32, gzipSync } from "node:zlib";
import { Header } from "tar";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { CommandLauncher } from "../../../../shared/runtime/launchers/command.ts";
import { Custody } from "../../../../shared/runtime/launchers/custody.ts";

const ID = "container_1_0001_01_000002";
let custody: Custody;
let launcher: CommandLauncher;
let outside: string;

beforeEach(() => {
  custody = new Custody();
  outside = join(custody.folder, "outside");
  mkdirSync(outside);
  launcher = new CommandLauncher({ custody, logFolder: join(custody.folder, "my logs") }, (work) => work);
});
afterEach(() => custody.close());

function run(command, work = {}, id = ID) {
  const launch = { id, attempt: "appattempt_1_0001_000001", am: false };
  return new Promise((resolve) => {
    const whole = { kind: "command", command, environment: {}, files: [], ...work };
    launcher.launch({ ...launch, work: whole }, (code, diagnostics) => resolve({ code, diagnostics }));
  });
}

const logPath = (name) => join(custody.folder, "my logs", "application_1_0001", ID, name);
const log = (name = "launch.log") => readFileSync(logPath(name), "utf8");

function source(fileName, content, name = "pack") {
  const path = join(custody.folder, fileName);
  writeFileSync(path, content);
  return { name, url: pathToFileURL(path).href, archive: true };
}

function tarOf(...entries) {
  const blocks = entries.flatMap(({ text = "", ...entry }) => {
    const header = new Header({ type: "File", mode: 0o755, size: text.length, mtime: new Date(), ...entry });
    header.encode();
    return [header.block, Buffer.from(text.padEnd(text && 512, "\0"))];
  });
  return Buffer.concat([...blocks, Buffer.alloc(1024)]);
}

/** A zip of one stored file, made by hand because no library will write a name that escapes. */
function zipOf(name, text) {
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  const sizes = words(crc32(text), text.length, text.length, name.length);
  const file = Buffer.concat([Buffer.from("PK\x03\x04"), Buffer.alloc(10), sizes, Buffer.from(name + text)]);
  const index = Buffer.concat([
    Buffer.from("PK\x01\x02"),
    Buffer.alloc(12),
    sizes,
    Buffer.alloc(14),
    Buffer.from(name),
  ]);
  const end = Buffer.concat([
    Buffer.from("PK\x05\x06"),
    words(0, 0x10001, index.length, file.length),
    Buffer.alloc(2),
  ]);
  return Buffer.concat([file, index, end]);
}

describe("a command", () => {
  test("gets its environment and tokens, but not the NM's own variables", async () => {
    vi.stubEnv("NM_SECRET", "leaked");
    const command =
      'echo "$GIVEN,$NM_SECRET,$CONTAINER_ID,$(cat $HADOOP_TOKEN_FILE_LOCATION)" > $LOG_DIRS/out';
    expect(await run(command, { environment: { GIVEN: "a $b" }, credentials: btoa("tokens") })).toEqual({
      code: 0,
    });
    expect(log("out")).toBe(`a $b,,${ID},tokens\n`);
  });

  test("ends with its real exit code, and says what its shell did", async () => {
    expect(await run("echo oops >&2; exit 42")).toEqual({
      code: 42,
      diagnostics: expect.stringMatching(/oops$/),
    });
  });

  test("leaves only its logs", async () => {
    const file = { ...source("a.txt", "text"), archive: false };
    await run("touch scratch $LOCAL_DIRS/spill", { files: [file] });
    expect(readdirSync(custody.folder).sort()).toEqual(["a.txt", "my logs", "outside"]);
  });

  test("gets SIGTERM first", async () => {
    const ended = run("trap 'exit 7' TERM; touch $LOG_DIRS/ready; while :; do :; done");
    await expect.poll(() => existsSync(logPath("ready")), { timeout: 60_000 }).toBe(true);
    vi.useFakeTimers({ toFake: ["setTimeout"] });
    launcher.kill(ID);
    vi.useRealTimers();
    expect(await ended).toEqual({ code: 7 });
  });

  test("that ignores SIGTERM is killed, with its children", async () => {
    const ended = run("trap '' TERM; sleep 1000 & echo $! > child; mv child $LOG_DIRS; wait");
    await expect.poll(() => log("child"), { timeout: 60_000 }).toMatch(/\n/);
    launcher.kill(ID);
    expect(await ended).toEqual({ code: 137 });
    const state = () => spawnSync("ps", ["-o", "stat=", "-p", log("child").trim()]).stdout.toString();
    await expect.poll(state, { timeout: 60_000 }).toMatch(/^(Z|$)/);
  });

  test("that is killed while its files are fetched never runs", async () => {
    const ended = run(`touch ${outside}/ran`);
    launcher.kill(ID);
    expect(await ended).toEqual({ code: 137 });
    expect(readdirSync(outside)).toEqual([]);
  });

  test("whose id is a path is not run", async () => {
    expect((await run("true", {}, "outside")).code).toBe(-1000);
    expect(existsSync(outside)).toBe(true);
  });
});

describe("local files", () => {
  test("are copied, and archives unpacked", async () => {
    const tar = tarOf(
      { path: "bin/b", text: "tar " },
      { path: "bin/sh", type: "SymbolicLink", linkpath: "/bin/sh" },
    );
    const files = [
      { ...source("tool.zip", "echo -n 'file '", "deep/tool"), archive: false },
      source("a.jar", zipOf("x/a", "zip "), "zip"),
      source("b.tar.gz", gzipSync(tar), "tar"),
    ];
    await run("deep/tool; cat zip/x/a tar/bin/b; tar/bin/sh -c 'echo link'; echo > deep/tool", { files });
    expect(log()).toBe("file zip tar link\n");
    expect(readFileSync(join(custody.folder, "tool.zip"), "utf8")).toContain("echo");
  });

  test.each([
    ["file:///no/such/file", /lib from file:\/\/\/no\/such\/file: ENOENT/],
    ["hdfs://namenode/lib.jar", /only file: URLs/],
  ])("that cannot be had fail the container: %s", async (url, reason) => {
    const ending = await run("true", { files: [{ name: "lib", url, archive: false }] });
    expect(ending).toEqual({ code: -1000, diagnostics: expect.stringMatching(reason) });
  });

  const link = (path) => ({ path, type: "SymbolicLink", linkpath: outside });
  test.each([
    ["a zip entry that climbs", () => [source("a.zip", zipOf("../../outside/x", "x"))]],
    ["an absolute zip entry", () => [source("a.zip", zipOf(`${outside}/x`, "x"))]],
    ["a tar entry that climbs", () => [source("a.tar", tarOf({ path: "../../outside/x", text: "x" }))]],
    ["an absolute tar entry", () => [source("a.tar", tarOf({ path: `${outside}/x`, text: "x" }))]],
    ["a file behind a link", () => [source("a.tar", tarOf(link("out"), { path: "out/x", text: "x" }))]],
    ["a link behind a link", () => [source("a.tar", tarOf(link("out"), link("out/x")))]],
    ["a hard link out", () => [source("a.tar", tarOf({ path: "x", type: "Link", linkpath: "../../a.tar" }))]],
    ["a name that climbs", () => [source("a.txt", "x", "../../outside/x")]],
    [
      "a name behind an archive's link",
      () => [source("a.tar", tarOf(link("out"))), source("b", "x", "pack/out/x")],
    ],
    ["a damaged archive", () => [source("a.tgz", gzipSync(tarOf({ path: "x", text: "x" })).subarray(0, 30))]],
  ])("%s fails the container, and writes nothing outside", async (_, files) => {
    expect((await run("true", { files: files() })).code).toBe(-1000);
    expect(readdirSync(outside)).toEqual([]);
  });
});
