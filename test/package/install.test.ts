/** Needs the npm registry. */
import { cpSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { packagePath } from "../../shared/package-path.ts";
import { scratch } from "../support/cli.ts";

/** As in a user's shell, and not under our own npm script. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(package|lifecycle)/.test(name)),
);
const sh = (cwd) => execa({ cwd, env, extendEnv: false });

/** The files as they are now, in a repository of their own with nothing installed or built. */
async function freshClone() {
  const folder = scratch();
  const { stdout } = await sh(packagePath())`git ls-files --cached --others --exclude-standard`;
  for (const file of stdout.split("\n")) cpSync(packagePath(file), join(folder, file));
  await sh(folder)`git init -q`;
  await sh(folder)`git add -A`;
  await sh(folder)`git -c user.name=test -c user.email=test@example.invalid commit -qm test`;
  return folder;
}

async function expectBothRuntimes(bin) {
  for (const command of [["sim"], ["run", "--speed", "20"]]) {
    const { stdout } = await execa(bin, [...command, "rebalance", "--json"], {
      cwd: scratch(),
      reject: false,
    });
    const summary = JSON.parse(stdout);
    expect(summary).toMatchObject({ mode: command[0], violations: [], missing: [] });
    expect(summary.preemption.warned).toBeGreaterThan(0);
  }
}

const SCRIPT = `
import { run, simulate, type Summary } from "usurp";
const summaries: Summary[] = [await simulate({ scenario: "rebalance" }), await run({ scenario: "rebalance", speed: 20 })];
console.log(summaries.map(({ mode, preemption }) => [mode, preemption.warned > 0]).join());
// @ts-expect-error The package is typed.
summaries[0]?.noSuchField;
`;

test("from npm pack, the bin runs a shipped scenario, and so does a typed script", {
  timeout: 500_000,
}, async () => {
  const project = scratch({ "package.json": '{"type": "module"}', "script.ts": SCRIPT });
  const clone = await freshClone();
  symlinkSync(packagePath("node_modules"), join(clone, "node_modules"));
  await sh(clone)`npm pack --pack-destination ${project}`;
  const tarball = readdirSync(project).find((name) => name.endsWith(".tgz"));
  await sh(project)`npm install --prefer-offline --no-audit ./${tarball} @types/node@20`;
  await expectBothRuntimes(join(project, "node_modules/.bin/usurp"));
  await sh(
    project,
  )`${packagePath("node_modules/.bin/tsc")} --strict --module nodenext --types node script.ts`;
  expect((await sh(project)`node script.js`).stdout).toBe("sim,true,run,true");
});

test("from a git URL, the package builds itself and runs a shipped scenario", {
  timeout: 500_000,
}, async () => {
  const project = scratch({ "package.json": "{}" });
  const url = `git+file://${await freshClone()}`;
  await sh(project)`npm install --prefer-offline --no-audit ${url}`;
  await expectBothRuntimes(join(project, "node_modules/.bin/usurp"));
});
