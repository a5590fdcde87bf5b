// In a file of its own, since it mostly waits and can overlap with the others.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { setUp, until } from './support/index.mjs';
import { LONG } from './support/long.mjs';
import { ORDER_PAGE, order, ordered } from './support/orders.mjs';
import { openPanel } from './support/panel.mjs';

const { browser, site, client } = await setUp();

test('a card answered after 70 s outlasts the SDK’s default 60 s timeout, and runs once', async (t) => {
  const shop = await browser.open(site.page(ORDER_PAGE));
  const panel = await openPanel(browser, { tabId: shop.tabId });
  const unlimited = await browser.client({ name: 'unlimited', env: { BROWSENTIC_CALL_MS: '0' } });
  const began = Date.now();
  const first = client.fails('APPROVAL_PENDING', ...order(shop));
  await panel.cards(1);
  // With no limit there is no parking: this one call waits all along.
  const patient = unlimited.fails('DECLINED', ...order(shop, 'desk'), { timeout: 180_000 });
  await panel.cards(2);

  await first;
  const pendingAfter = Date.now() - began;
  t.diagnostic(`pending after ${pendingAfter} ms`);
  assert.ok(pendingAfter >= 49_000, 'the call waits until its margin');
  const again = client.ok(...order(shop));
  await sleep(began + 70_000 - Date.now());
  await panel.cards(2);
  assert.equal((await panel.rows()).length, 2);
  assert.deepEqual(ordered(site), []);

  await panel.press('Allow');
  await again;
  await panel.cards(1);
  await panel.press('Deny');
  await patient;
  await until(() => site.posts.length);
  assert.deepEqual(ordered(site), ['lamp']);
  assert.equal((await panel.rows()).length, 2);
});

test('an Allow that no call comes back for lapses after 120 s', { skip: !LONG }, async () => {
  site.posts.length = 0;
  const shop = await browser.open(site.page(ORDER_PAGE));
  const panel = await openPanel(browser, { tabId: shop.tabId });
  const hasty = await browser.client({ env: { BROWSENTIC_CALL_MS: '3000' } });
  const park = () => until(async () => (await hasty.call(...order(shop))).code === 'APPROVAL_PENDING');
  await park();
  await panel.press('Allow');
  await sleep(110_000);
  assert.match((await panel.rows()).at(-1), /Waiting for the agent to call again/);
  await panel.shows('Withdrawn', '.row:last-child');
  await park();
  await panel.cards(1);
  assert.deepEqual(ordered(site), []);
});
