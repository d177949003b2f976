/** For the compiler alone: the shape by which `expect` is checked lies in a layer that cannot see `Summary`. */
import type { ShapeOf } from "../../shared/scenario/schema/shapes.ts";
import { SUMMARY_SHAPE } from "../../shared/scenario/schema/summary-shape.ts";
import type { FindingRule, Summary, ViolationRule } from "../checker/summary.ts";

type Counts = Record<ViolationRule | FindingRule, number>;

SUMMARY_SHAPE satisfies ShapeOf<Omit<Summary, "counts" | "expectations"> & { counts: Counts }>;
