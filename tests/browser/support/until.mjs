import { setTimeout as sleep } from 'node:timers/promises';

/** The first truthy value of `probe`. A probe that throws is tried again. */
export async function until(probe, what = String(probe), ms = 30_000) {
  let cause;
  for (const end = Date.now() + ms; Date.now() < end; await sleep(20)) {
    try {
      const value = await probe();
      if (value) return value;
    } catch (error) {
      cause = error;
    }
  }
  throw new Error(`Never happened: ${what}`, { cause });
}
