// Load, kills and the life cycle of the link. With LONG=1 each runs at its full size.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { BINARY, setUp, until } from './support/index.mjs';
import { dataMegabytes, LONG, seeded } from './support/long.mjs';

let onClick;
const { browser, site, client } = await setUp({
  routes: {
    // The request is synchronous, so the server has counted every click that has landed, even if the tab dies next.
    '/clicked': (request, response) => {
      const key = request.url.split('?')[1];
      clicks.set(key, (clicks.get(key) ?? 0) + 1);
      Promise.resolve(onClick?.()).then(() => response.end());
    },
  },
});
const clicks = new Map();
const counter = (key) =>
  site.page(
    `<button onclick="const r = new XMLHttpRequest(); r.open('GET', '/clicked?${key}', false); r.send()">Add</button>`,
  );

test('16 clients make many calls with no reply lost or crossed, and the host stays small', async (t) => {
  const rounds = LONG ? 625 : 20;
  const url = site.page(Array.from({ length: 625 }, (_, index) => `<p id="p${index}">${index}</p>`).join(''));
  const tabs = [];
  for (let count = 0; count < 4; count++) tabs.push((await client.ok('page_openTab', { url })).fields.tabId);
  const clients = await Promise.all(Array.from({ length: 16 }, () => browser.client()));
  await Promise.all(
    clients.map(async (someone, who) => {
      for (let round = 0; round < rounds; round += 5) {
        const calls = [0, 1, 2, 3, 4].map(async (step) => {
          const [tabId, index] = [tabs[(who + step) % 4], (who * 39 + round + step) % 625];
          const { fields, body } = await someone.ok('page_extractText', { tabId, target: `css=#p${index}` });
          assert.deepEqual([fields.tabId, body.trim()], [tabId, `${index}`]);
        });
        await Promise.all(calls);
      }
      await someone.close();
    }),
  );
  const { now } = browser.memory();
  const own = dataMegabytes(browser.hostPid());
  t.diagnostic(`${16 * rounds} calls; the host holds ${now.toFixed(1)} MB, of which ${own.toFixed(1)} MB are data`);
  assert(own < 10 && (now < 20 || BINARY.includes('/debug/')));
  for (const tabId of tabs) await client.ok('page_closeTab', { tabId });
});

const KILLS = {
  host: () => process.kill(browser.hostPid(), 'SIGKILL'),
  worker: () => browser.killWorker(),
  tab: (page) => page.shut(),
};

/** Clicks while `arrange` kills something, and gives the reply's code with the count once the link works again. */
async function clickAndKill(key, victim, arrange) {
  const page = await browser.open(counter(key));
  const { tabId } = page;
  await client.ok('page_extractText', { tabId });
  const before = browser.hostPid();
  let killedAt;
  const kill = async () => {
    await KILLS[victim](page);
    killedAt = Date.now();
  };
  const [{ code, text }] = await Promise.all([
    client.call('page_clickElement', { tabId, target: 'Add' }),
    arrange(kill),
  ]);
  onClick = undefined;
  if (victim !== 'tab') await until(() => ![before, undefined].includes(browser.hostPid()), 'a new host');
  await until(() => client.ok('page_listTabs'));
  const recovery = Date.now() - killedAt;
  if (victim !== 'tab') {
    // This input queues behind whatever is left of the click.
    await client.ok('page_hoverElement', { tabId, target: 'Add' });
    await client.ok('page_closeTab');
  }
  return { code, text, count: clicks.get(key) ?? 0, recovery };
}

test('a click during which the host or the worker dies lands once, and is OUTCOME_UNKNOWN', async () => {
  for (const victim of ['host', 'worker']) {
    const inHandler = (kill) =>
      new Promise(
        (resolve) =>
          (onClick = () =>
            kill()
              .then(() => sleep(300))
              .then(resolve)),
      );
    const { code, count } = await clickAndKill(victim, victim, inHandler);
    assert.deepEqual([code, count], ['OUTCOME_UNKNOWN', 1], victim);
  }
});

test('under seeded kills no click lands twice, and every reply is truthful', async (t) => {
  const random = seeded(8);
  const [tally, recoveries] = [{}, []];
  // Kills are spread over the time that a click takes on this machine, and a little beyond.
  await client.ok('page_openTab', { url: counter('trial') });
  const began = Date.now();
  await client.ok('page_clickElement', { target: 'Add' });
  const span = (Date.now() - began) * 1.2;
  for (let round = 0; round < (LONG ? 50 : 3); round++) {
    const victim = Object.keys(KILLS)[round % 3];
    const delay = random() * span;
    const found = await clickAndKill(`${round}`, victim, (kill) => sleep(delay).then(kill));
    const { code = 'done', count, recovery } = found;
    const truthful = { done: [1], OUTCOME_UNKNOWN: [0, 1] }[code] ?? [0];
    assert(truthful.includes(count), `${victim} killed after ${delay} ms: ${JSON.stringify(found)}`);
    const kind = `${victim} ${code} ${count}`;
    tally[kind] = (tally[kind] ?? 0) + 1;
    recoveries.push(recovery);
  }
  t.diagnostic(`${JSON.stringify(tally)}; slowest recovery ${Math.max(...recoveries)} ms`);
  if (LONG) assert(Math.max(...recoveries) < 5000);
});

test('a ref still works after the worker has restarted, and its number is not used again', async () => {
  const refOn = async (text) => {
    await client.ok('page_openTab', { url: site.page(`<button>${text}</button>`) });
    return (await client.ok('page_waitForElement', { target: text })).fields.ref;
  };
  const [before, host] = [await refOn('Before'), browser.hostPid()];
  await browser.killWorker();
  await until(() => browser.hostPid() !== host);
  assert.match((await client.ok('page_extractText')).body, /Before/);
  assert(Number((await refOn('After')).slice(1)) > Number(before.slice(1)));
  assert.match((await client.ok('page_extractText', { target: before })).body, /Before/);
});

test('one connection works after idling, after the host is killed and after the browser restarts', async () => {
  const agent = await browser.client();
  const reads = async (text) => assert.equal((await agent.ok('page_extractText')).body.trim(), text);
  await agent.ok('page_openTab', { url: site.page('Still here') });
  const host = browser.hostPid();
  if (LONG) await sleep(6 * 60_000);
  await reads('Still here');
  assert.equal(browser.hostPid(), host);

  process.kill(host, 'SIGKILL');
  await until(() => browser.hostPid() !== host);
  await reads('Still here');

  await browser.restart();
  await browser.open(site.page('A new day'));
  await reads('A new day');
});
