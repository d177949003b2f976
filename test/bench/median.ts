export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The median of several measurements, made one after another. */
export async function medianOf(runs, measure) {
  const results = [];
  while (results.length < runs) results.push(await measure());
  return median(results);
}
