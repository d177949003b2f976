/** Writes the generated docs from the schemas and the rules. */
import * as z from "zod";
import { RULES } from "../../../services/conformance/rules.ts";
import { amToRm } from "../../../shared/protocol/calls/am-to-rm.ts";
import { clientToRm } from "../../../shared/protocol/calls/client-to-rm.ts";
import { nmToRm } from "../../../shared/protocol/calls/nm-to-rm.ts";
import { amToNm, clientToNm } from "../../../shared/protocol/calls/to-nm.ts";
import { CallError, ERRORS } from "../../../shared/protocol/errors.ts";
import * as records from "../../../shared/protocol/records.ts";
import * as reports from "../../../shared/protocol/reports.ts";
import { Resource } from "../../../shared/protocol/resource.ts";
import * as work from "../../../shared/protocol/work.ts";

const GROUPS = {
  "AM to RM": amToRm,
  "AM to NM": amToNm,
  "NM to RM": nmToRm,
  "Client to RM": clientToRm,
  "Client to NM": clientToNm,
};
const RECORDS = Object.entries({ Resource, CallError, ...records, ...work, ...reports }).filter(
  ([, each]) => each instanceof z.ZodType,
);

/** Every record, and every call's `request` and `reply`, by name. */
export function jsonSchema() {
  const registry = z.registry();
  for (const [id, schema] of RECORDS) registry.add(schema, { id });
  for (const [call, parts] of Object.values(GROUPS).flatMap(Object.entries)) {
    // A copy, because several calls share one schema.
    for (const [part, schema] of Object.entries(parts))
      registry.add(z.object(schema.shape), { id: `${call}.${part}` });
  }
  const { schemas } = z.toJSONSchema(registry, {
    uri: (id) => `#/$defs/${id}`,
    io: "input",
    unrepresentable: "any",
  });
  const isNoise = (key, value) =>
    key === "$schema" || key === "$id" || Math.abs(value) === Number.MAX_SAFE_INTEGER;
  const $defs = JSON.parse(
    JSON.stringify(schemas, (key, value) => (isNoise(key, value) ? undefined : value)),
  );
  // JSON has no NaN, which MessagePack can carry as a progress.
  $defs["allocate.request"].properties.progress = { type: "number" };
  return {
    $schema: "https://json-schema.org/draft/2020-12/schema",
    title: "The bodies of usurp's calls",
    $defs,
  };
}

function typeOf(schema) {
  const name = schema.$ref?.split("/").at(-1);
  if (name) return `[${name}](#${name.toLowerCase()})`;
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return choices.map(typeOf).join(" or ");
  if (schema.enum || schema.const)
    return (schema.enum ?? [schema.const]).map((value) => `\`${value}\``).join(", ");
  if (schema.type === "array") return `list of ${typeOf(schema.items)}`;
  return schema.additionalProperties
    ? `map of ${typeOf(schema.additionalProperties)}`
    : [schema.type].flat().join(" or ");
}

function fieldRows({ properties = {}, required = [] }, prefix = "") {
  return Object.entries(properties).flatMap(([name, schema]) => [
    `| \`${prefix}${name}\`${required.includes(name) ? "" : " (optional)"} | ${typeOf(schema)} | ${schema.description?.replaceAll("*", "\\*") ?? ""} |`,
    ...(schema.$ref ? [] : fieldRows(schema.items ?? schema, `${prefix}${name}${schema.items ? "[]" : ""}.`)),
  ]);
}

function fields(heading, schema) {
  const rows = fieldRows(schema);
  return rows.length > 0 ? [[`| ${heading} | Type | Notes |`, "|---|---|---|", ...rows].join("\n")] : [];
}

export function protocolReference() {
  const { $defs } = jsonSchema();
  const call = (name) => [
    `### ${name}`,
    ...fields("Request", $defs[`${name}.request`]),
    ...fields("Reply", $defs[`${name}.reply`]),
  ];
  const record = ([name]) => [
    `### ${name}`,
    ...($defs[name].properties ? fields("Field", $defs[name]) : [`One of ${typeOf($defs[name])}.`]),
  ];
  const errors = Object.entries(ERRORS).map(
    ([name, advice]) => `| \`${name}\` | ${advice.replaceAll("*", "\\*")} |`,
  );
  const blocks = [
    "# Protocol reference",
    "The body of every call, generated from `shared/protocol/` with [its JSON Schema](protocol.schema.json).\n[The AM contract](am-contract.md) has the subjects and the envelope. To regenerate both, run\n`npm test -- test/services/conformance/docs -u`.",
    ...Object.entries(GROUPS).flatMap(([title, calls]) => [
      `## ${title}`,
      ...Object.keys(calls).flatMap(call),
    ]),
    "## Errors",
    ["| Name | What to do |", "|---|---|", ...errors].join("\n"),
    "## Records",
    ...RECORDS.flatMap(record),
  ];
  return `${blocks.join("\n\n")}\n`;
}

export function rulesTable() {
  const cell = (text = "") => text.replaceAll("*", "\\*");
  const rows = Object.entries(RULES).map(
    ([number, { name, must, should }]) => `| ${number} | ${name} | ${cell(must)} | ${cell(should)} |`,
  );
  return ["| Rule | Name | MUST | SHOULD |", "|---|---|---|---|", ...rows].join("\n");
}
