import { CAPACITY } from "./capacity.ts";
import { FAIR } from "./fair.ts";
import { HELD_OUT } from "./held-out.ts";

export const WORKLOADS = { ...CAPACITY, ...FAIR, ...HELD_OUT };
