// What the fault tests share.
import { readFileSync } from 'node:fs';

/** Whether tests run in their long forms, as tests/long has them do. */
export const LONG = !!process.env.LONG;

/** Numbers from 0 to 1 that are the same on every run. */
export function seeded(seed) {
  let state = Number(process.env.SEED ?? seed);
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

/** A process's resident memory without its code, which in a debug build alone is about 20 MB. */
export const dataMegabytes = (pid) => /RssAnon:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1] / 1024;
