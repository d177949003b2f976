/** Randomness as a hash of what it is for, so that one draw never shifts another. */

export function mix(hash: number, value: number): number {
  let mixed = Math.imul(hash ^ value, 0x9e3779b1) ^ Math.floor(value / 2 ** 32);
  mixed = Math.imul(mixed ^ (mixed >>> 16), 0x85ebca6b);
  mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
  return ((mixed ^ (mixed >>> 16)) + 0x6d2b79f5) >>> 0;
}

export function mixText(hash: number, text: string): number {
  let mixed = hash;
  for (let index = 0; index < text.length; index++) {
    mixed = Math.imul(mixed ^ text.charCodeAt(index), 0x01000193);
  }
  return mix(mixed, text.length);
}

/** From 0 up to, but not including, 1. */
export const fraction = (hash: number): number => hash / 2 ** 32;

/** Where in each period an actor beats. */
export function beatPhaseMs(seed: number, address: string, periodMs: number): number {
  return Math.floor(fraction(mixText(mix(0, seed), address)) * periodMs);
}
