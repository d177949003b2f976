/** Prints the time of one round. It is a program, so that the round's code has yet to be compiled. */
import { tuneV8 } from "../../services/cluster/tune-v8.ts";
import { FULL_SIZE, SHAPES, timeRounds } from "./round.ts";

// As the process of an RM does.
tuneV8();
const { firstMs, served } = timeRounds(SHAPES["Equal queues"]);
if (served !== FULL_SIZE.asks) throw new Error(`The round served ${served} of ${FULL_SIZE.asks} asks`);
console.log(JSON.stringify({ firstMs }));
