import * as z from "zod";
import { Dice } from "../../../services/chaos/random/dice.ts";
import { CALLS } from "../../../shared/protocol/messages.ts";

const ODD_NUMBERS = [0, 1, 1, 2, -1, 1024, 1024, 2048, 2 ** 31, Number.MAX_SAFE_INTEGER];
const ODD_TEXTS = [
  "",
  "*",
  "__proto__",
  "constructor",
  "n1",
  "/default-rack",
  "root",
  "default",
  "nm1",
  "0.0",
];

const SHAPES = Object.entries(CALLS).flatMap(([call, schemas]) =>
  ["request", "request", "request", "reply"].map((kind) => ({
    call,
    kind,
    schema: schemas[kind],
    shape: z.toJSONSchema(schemas[kind], { unrepresentable: "any" }),
  })),
);

/** An AM that makes any call to anyone in any order. Its messages fit the schemas, with values that it has heard. */
export class Rogue {
  sent = 0;
  refusals = new Set();
  #context;
  #dice;
  #poses;
  #heard = new Map();

  /** `poses` are further addresses that it sends from. */
  constructor(context, seed, poses) {
    this.#context = context;
    this.#dice = new Dice(seed, context.address);
    this.#poses = poses;
  }

  start() {
    this.#context.beatEvery(100);
  }

  /** Also takes what it could not really have overheard, such as others' container ids. */
  hear(value, key = "") {
    if (value === undefined || value === null) return;
    const name = /^(id|release|started|containerIds?)$/.test(key) ? "container id" : key;
    if (!Array.isArray(value)) this.#heard.set(name, [...(this.#heard.get(name) ?? []).slice(-5), value]);
    if (typeof value !== "object") return;
    for (const [inner, each] of Object.entries(value)) {
      this.hear(each, Array.isArray(value) ? key.replace("allocatedContainers", "container") : inner);
    }
  }

  receive(message) {
    if (message.error) this.refusals.add(message.error.name);
    this.hear(message.body);
  }

  beat() {
    const dice = this.#dice;
    const { address, life } = this.#context;
    const favourites = SHAPES.filter(({ call }) =>
      /^(allocate|startContainers|registerApplicationMaster)$/.test(call),
    );
    const { call, kind, schema, shape } = dice.pick(dice.chance(0.6) ? favourites : SHAPES);
    const parsed = schema.safeParse(this.#invent(shape, ""));
    if (!parsed.success || (call === "finishApplicationMaster" && dice.chance(0.9))) return;
    const to = dice.pick(["rm", "rm", "rm", "nm1", "nm2", "client1", "appattempt_1700000000000_0001_000001"]);
    const from = dice.pick([address, ...this.#poses]);
    const n = ++this.sent - dice.pick([0, 0, 0, 0, 1, 5]);
    this.#context.send({ kind, to, from, call, life, n, epoch: dice.maybe(0.5, 0), body: parsed.data });
  }

  #invent(shape, key) {
    const dice = this.#dice;
    const heard = this.#heard.get(/^(id|release|started|containerIds?)$/.test(key) ? "container id" : key);
    if (heard && shape.type !== "array" && dice.chance(0.8)) return structuredClone(dice.pick(heard));
    const choices = shape.anyOf ?? shape.oneOf;
    if (choices) return this.#invent(dice.pick(choices), key);
    if ("const" in shape || shape.enum) return dice.pick(shape.enum ?? [shape.const]);
    if (shape.type === "array") return dice.several(0, 2, () => this.#invent(shape.items, key));
    if (shape.type === "string")
      return key === "resourceName" && dice.chance(0.6) ? "*" : dice.pick(ODD_TEXTS);
    if (shape.type === "boolean") return dice.chance(0.5);
    if (shape.type !== "object") return shape.type === "null" ? null : dice.pick(ODD_NUMBERS);
    const given = Object.entries(shape.properties ?? {}).filter(
      ([name]) => shape.required?.includes(name) || dice.chance(0.4),
    );
    return Object.fromEntries(given.map(([name, inner]) => [name, this.#invent(inner, name)]));
  }
}
