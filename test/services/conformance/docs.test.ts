import { readFileSync } from "node:fs";
import { execa } from "execa";
import { expect, test } from "vitest";
import { amEnvironment } from "../../../shared/runtime/nats/outside-am.ts";
import { Subjects } from "../../../shared/runtime/nats/subjects.ts";
import { jsonSchema, protocolReference, rulesTable } from "./reference.ts";

const doc = (name) => `${import.meta.dirname}/../../../docs/${name}`;

test("the protocol reference is up to date", async () => {
  await expect(protocolReference()).toMatchFileSnapshot(doc("protocol.md"));
});

test("the JSON Schema is up to date", async () => {
  const options = { input: JSON.stringify(jsonSchema()), preferLocal: true, stripFinalNewline: false };
  const { stdout } = await execa("biome", ["format", "--stdin-file-path=schema.json"], options);
  await expect(stdout).toMatchFileSnapshot(doc("protocol.schema.json"));
});

test("the table of rules is up to date", async () => {
  const page = readFileSync(doc("conformance.md"), "utf8");
  const fresh = page.replace(/(?<=<!-- rules -->).*(?=<!-- \/rules -->)/s, `\n${rulesTable()}\n`);
  await expect(fresh).toMatchFileSnapshot(doc("conformance.md"));
});

test("the contract names every variable that an AM is given", () => {
  const given = amEnvironment({ access: {}, subjects: new Subjects("c"), clock: {}, attempt: "a", job: {} });
  const named = readFileSync(doc("am-contract.md"), "utf8").match(/USURP_\w+/g);
  expect(new Set(named)).toEqual(new Set(Object.keys(given)));
});
