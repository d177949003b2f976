export function printTable(title, headings, rows) {
  const line = (cells) => `| ${cells.join(" | ")} |`;
  console.log(
    [`\n## ${title}\n`, line(headings), line(headings.map(() => "---")), ...rows.map(line)].join("\n"),
  );
}

export const whole = (value) => Math.round(value).toLocaleString("en-US");

export const verdict = (met) => (met ? "met" : "**missed**");

export const factor = (ratio) => `${ratio.toFixed(1)}×`;
