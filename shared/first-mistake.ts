import type * as z from "zod";

/**
 * Has zod stop at the first wrong item, as its own `validate` does. Otherwise it describes every one, which for a
 * megabyte of them takes gigabytes.
 */
export const TO_FIRST_MISTAKE = { abortEarly: true } as z.core.ParseContext<z.core.$ZodIssue>;
