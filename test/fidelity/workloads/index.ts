import { CAPACITY } from "./capacity.ts";
import { FAIR } from "./fair.ts";

export const WORKLOADS = { ...CAPACITY, ...FAIR };
