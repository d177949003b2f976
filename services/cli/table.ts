import stringWidth from "fast-string-width";
import { formatCount } from "../../shared/format/units.ts";
import { colors, safe } from "./terminal.ts";

/** Text is made safe here, so a colour goes beside it and not in it. */
export type Cell = string | number | { text: string | number; color: (text: string) => string };

/** A heading, or `{ right: heading }` for a column of figures. */
export type Column = string | { right: string };

/** Aligned lines, indented by two. With every heading empty there is no heading line. */
export function table(columns: readonly Column[], rows: readonly (readonly Cell[])[]): string[] {
  const headings = columns.map((column) => (typeof column === "string" ? column : column.right));
  const heading = headings.some(Boolean) ? [headings.map((text) => ({ text, color: colors.dim }))] : [];
  const lines = [...heading, ...rows].map((row) => row.map(measured));
  const widths = columns.map((_, i) =>
    lines.reduce((widest, row) => Math.max(widest, row[i]?.width ?? 0), 0),
  );
  return lines.map((row) => {
    const cells = row.map(({ shown, width }, i) => {
      const padding = " ".repeat((widths[i] ?? width) - width);
      return typeof columns[i] === "object" ? padding + shown : shown + padding;
    });
    return `  ${cells.join("  ")}`.trimEnd();
  });
}

function measured(cell: Cell): { shown: string; width: number } {
  const { text, color } = typeof cell === "object" ? cell : { text: cell, color: String };
  const plain = typeof text === "number" ? formatCount(text) : safe(text);
  return { shown: color(plain), width: stringWidth(plain) };
}
