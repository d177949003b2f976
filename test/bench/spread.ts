export const range = (count, make) => Array.from({ length: Math.ceil(count) }, (_, index) => make(index));

/** Spreads things over a time in no simple order. */
export const scattered = (index, overS, fromS = 0) => `${1000 * fromS + ((index * 7919) % (1000 * overS))}ms`;
