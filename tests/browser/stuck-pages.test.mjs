// Pages that freeze, crash, sleep, never load or never rest. Each call answers in its limit, and other tabs work.
import assert from 'node:assert/strict';
import { afterEach, test } from 'node:test';
import { html, setUp, until } from './support/index.mjs';

const held = [];
const { browser, site, client } = await setUp({
  routes: {
    '/never': (_, response) => held.push(response),
    '/endless': (_, response) =>
      response.writeHead(200, { 'content-type': 'text/html' }).write(html('<p>So far</p>'.repeat(200))),
  },
});
const LIMIT = 2000;
const hasty = await browser.client({ env: { BROWSENTIC_CALL_MS: `${LIMIT}` } });
const healthy = await browser.open(site.page('Healthy', { at: site.otherOrigin }));
const othersWork = async () =>
  assert.match((await client.ok('page_extractText', { tabId: healthy.tabId })).body, /Healthy/);
afterEach(othersWork);

const BUTTON = '<button onclick="window.clicked = true">Press</button>';
const CALLS = {
  page_extractText: {},
  page_getPageInfo: {},
  page_screenshot: {},
  page_waitForElement: { target: 'Press' },
  page_clickElement: { target: 'Press' },
};
/** Makes all the calls at once. The SDK itself fails one that outlasts its limit by much. */
const tryAll = (someone, { tabId }, options) =>
  Promise.all(Object.entries(CALLS).map(([tool, args]) => someone.call(tool, { tabId, ...args }, options)));

test('calls to a frozen page end in their limit, and the click does not land when it thaws', async () => {
  const page = await browser.open(site.page(BUTTON));
  await client.ok('page_getPageInfo', { tabId: page.tabId });
  const frozen = page.evaluate(`const r = new XMLHttpRequest(); r.open('GET', '/never', false); r.send()`);
  await until(() => held.length);
  const [results] = await Promise.all([tryAll(hasty, page, { timeout: LIMIT * 2 }), othersWork()]);
  for (const { text } of results) assert.match(text, /^(TAB_UNREACHABLE|STILL_WAITING|OUTCOME_UNKNOWN|DIALOG_OPEN)/);
  held.pop().end();
  await frozen;
  await client.ok('page_hoverElement', { tabId: page.tabId, target: 'Press' });
  assert.equal(await page.evaluate('window.clicked'), undefined);
  await page.shut();
});

test('a tab whose script never ends can be navigated away, or closed', async () => {
  for (const [tool, args] of [
    ['page_navigate', { url: site.page('Thawed', { at: site.otherOrigin }) }],
    ['page_closeTab', {}],
  ]) {
    const page = await browser.open(site.page(BUTTON, { at: site.origin.replace('127.0.0.1', 'spin.test') }));
    await page.evaluate('setTimeout(() => { for (;;); })');
    await client.ok(tool, { tabId: page.tabId, ...args });
  }
});

test('a background tab that the browser has frozen is thawed for a call', async () => {
  const page = await browser.open(site.page(BUTTON), { background: true });
  await page.send('Page.setWebLifecycleState', { state: 'frozen' });
  await until(() => browser.inWorker(`chrome.tabs.get(${page.tabId}).then((tab) => tab.frozen)`));
  assert.match((await client.ok('page_extractText', { tabId: page.tabId })).body, /Press/);
  await page.shut();
});

test('a crashed tab says so, and a reload brings it back', async () => {
  for (const touched of [true, false]) {
    const page = await browser.open(site.page(BUTTON, { at: site.origin.replace('127.0.0.1', 'crash.test') }));
    if (touched) await client.ok('page_hoverElement', { tabId: page.tabId, target: 'Press' });
    const crashed = new Promise((resolve) => page.events.once('Inspector.targetCrashed', resolve));
    await page.send('Inspector.enable');
    page.send('Page.crash').catch(() => {});
    await crashed;
    for (const { text } of await tryAll(client, page)) assert.match(text, /^TAB_UNREACHABLE: .*crashed/);
    await client.ok('page_navigate', { tabId: page.tabId, action: 'reload' });
    await client.ok('page_clickElement', { target: 'Press' });
    await client.ok('page_closeTab');
  }
});

test('a discarded tab is listed without waking, says that it sleeps, and is still the connection’s tab', async () => {
  const agent = await browser.client();
  const opened = (await agent.ok('page_openTab', { url: site.page(BUTTON, { title: 'Sleeper' }) })).fields;
  await browser.inWorker(`chrome.tabs.discard(${opened.tabId})`);
  assert.match((await agent.ok('page_listTabs', { find: 'Sleeper' })).body, / asleep$/);
  for (const { text } of await tryAll(agent, {})) assert.match(text, /^TAB_UNREACHABLE: .*sleep/);
  await agent.ok('page_navigate', { action: 'reload' });
  assert.match((await agent.ok('page_extractText', { tabId: opened.tabId })).body, /Press/);
  await agent.ok('page_closeTab');
});

const restless = `<script>setInterval(() => { feed.innerHTML = ('<p>' + Math.random()).repeat(50) }, 1)</script>`;
const deep = `<script>let at = document.body;
  for (let level = 0; level < 400; level++) at = at.appendChild(document.createElement('div'));
  for (let level = 0; level < 400; level++) at = at.appendChild(document.createElement('div')).attachShadow({mode: 'closed'});
  at.innerHTML = ${JSON.stringify(BUTTON)}</script>`;
for (const [kind, body] of Object.entries({
  'with frames that never load': `${BUTTON}<iframe src="/never"></iframe><iframe src="${site.otherOrigin}/endless"></iframe>`,
  'that never stops changing': `${BUTTON}<div id="feed"></div>${restless}`,
  '400 levels deep, and then 400 shadow roots': deep,
})) {
  test(`a page ${kind} can be read and used`, async () => {
    const { fields } = await client.ok('page_openTab', { url: site.page(body) });
    const results = await tryAll(client, fields);
    for (const { code, text } of results) assert.equal(code, undefined, text);
    for (const { body } of results.slice(0, 2)) assert.match(body, /Press/);
    const page = await browser.target(fields.url);
    assert.equal(await page.evaluate('window.clicked'), true);
    await client.ok('page_closeTab');
  });
}
