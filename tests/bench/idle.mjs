// What Browsentic costs while nothing happens, and what it keeps after many calls.
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as rest } from 'node:timers/promises';
import { launch, serve } from '../browser/support/index.mjs';
import { figure, printTable, ROUTES } from './shared.mjs';

const CALLS = Number(process.env.CALLS ?? 10_000);
const IDLE_S = 30;
/** Longer than any timer that a call leaves behind, such as the debugger's. */
const SETTLE_S = 12;
const site = await serve(ROUTES);
const browser = await launch();
const client = await browser.client();
const untouched = await browser.open(`${site.otherOrigin}/form`);
const page = await browser.open(`${site.origin}/form`);
const worker = await browser.worker();

const STEPS = [
  ['page_extractText', {}],
  ['page_getPageInfo', {}],
  ['page_clickElement', { target: 'Press' }],
  ['page_waitForElement', { target: 'Send' }],
  ['page_listTabs', {}],
];

async function heapsAfter(calls) {
  for (let call = 0; call < calls; call++) await client.ok(...STEPS[call % STEPS.length]);
  await rest(SETTLE_S * 1000);
  const kilobytes = async (target) => {
    for (let round = 0; round < 3; round++) await target.send('HeapProfiler.collectGarbage');
    return (await target.send('Runtime.getHeapUsage')).usedSize / 1024;
  };
  return [await kilobytes(worker), await kilobytes(page), browser.memory().now * 1024];
}

const wakeUps = (pid) =>
  readdirSync(`/proc/${pid}/task`).reduce(
    (sum, task) =>
      sum +
      Number(/^voluntary_ctxt_switches:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/task/${task}/status`, 'utf8'))[1]),
    0,
  );

/** How many of the extension's functions run in a target during `time`. */
async function functionsRun(target, time) {
  await target.send('Profiler.enable');
  await target.send('Profiler.startPreciseCoverage', { callCount: true });
  await time();
  const { result } = await target.send('Profiler.takePreciseCoverage');
  const own = result.filter(({ url }) => url.startsWith('chrome-extension://'));
  return own.flatMap(({ functions }) => functions).reduce((sum, { ranges }) => sum + ranges[0].count, 0);
}

const warm = await heapsAfter(CALLS / 5);
const worked = await heapsAfter(CALLS);
const NAMES = ["The worker's heap", "The page's heap", "The host's resident memory"];
printTable(
  ['KB', `After ${figure(CALLS / 5)} calls`, `After ${figure(CALLS)} more`],
  NAMES.map((name, index) => [name, figure(warm[index]), figure(worked[index])]),
);

const pids = [browser.hostPid(), client.pid];
const before = pids.map(wakeUps);
const idle = () => rest(IDLE_S * 1000);
const [inWorker, inPage] = await Promise.all([functionsRun(worker, idle), functionsRun(page, idle)]);
const [host, server] = pids.map((pid, index) => wakeUps(pid) - before[index]);
let scripts = 0;
untouched.events.on('Debugger.scriptParsed', ({ url }) => {
  if (url.startsWith('chrome-extension://')) scripts++;
});
await untouched.send('Debugger.enable');
const counts = {
  'Wake-ups of the host': host,
  'Wake-ups of the MCP server': server,
  'Function calls in the worker': inWorker,
  'Function calls in the page that was used': inPage,
  'Scripts in a tab that no agent has touched': scripts,
};
printTable([`In ${IDLE_S} idle seconds`, 'Count'], Object.entries(counts));
if (Object.values(counts).some(Boolean)) process.exitCode = 1;
site.close();
await browser.close();
