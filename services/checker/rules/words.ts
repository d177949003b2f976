import { formatCountOf, formatMemory } from "../../../shared/format/units.ts";
import type { Resource } from "../../../shared/protocol/resource.ts";
import { type Books, countsVcores } from "../books/books.ts";

/** Names vcores only where they count. */
export function formatSize(books: Books, { memory, vcores }: Resource): string {
  return formatMemory(memory) + (countsVcores(books) ? ` and ${formatCountOf(vcores, "vcore")}` : "");
}
