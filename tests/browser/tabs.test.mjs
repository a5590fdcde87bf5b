import assert from 'node:assert/strict';
import { test } from 'node:test';
import { html, setUp, until } from './support/index.mjs';

const held = [];
const { browser, site, client } = await setUp({
  routes: {
    '/hop': (_, response) => response.writeHead(302, { location: '/landed' }).end(),
    '/landed': html('Landed'),
    '/empty': (_, response) => response.writeHead(204).end(),
    '/reset': (request) => request.socket.destroy(),
    '/slow': (_, response) => held.push(response),
  },
});
const tabOf = async (someone) => (await someone.ok('page_waitForElement', { target: 'css=body' })).fields;

test('the status names versions, limits and profiles', async () => {
  const { fields } = await client.ok('browsentic_status');
  assert.equal(fields.connected, true);
  assert.deepEqual(fields.limits, { callMs: 60_000, resultBytes: 40_000 });
  assert.deepEqual(fields.profiles, [{ name: 'chromium', browser: 'Chromium' }]);
  assert.equal(fields.extension.build, fields.build);
});

test('a blank tab can be navigated, and each load reports its URL and status', async () => {
  const go = async (args) => {
    const { url, status } = (await client.ok('page_navigate', args)).fields;
    return [url.slice(site.origin.length), status];
  };
  assert.deepEqual(await go({ url: `${site.origin}/hop` }), ['/landed', 200]);
  assert.deepEqual(await go({ url: `${site.origin}/landed#part` }), ['/landed#part', 200]);
  assert.deepEqual(await go({ url: `${site.origin}/missing` }), ['/missing', 404]);
  assert.deepEqual(await go({ action: 'back' }), ['/landed#part', 200]);
  assert.deepEqual(await go({ action: 'reload' }), ['/landed#part', 200]);
  assert.deepEqual(await go({ action: 'forward' }), ['/missing', 404]);
  await client.fails('NAVIGATION_FAILED', 'page_navigate', { action: 'forward' });
  await client.fails('NAVIGATION_FAILED', 'page_navigate', { url: `${site.origin}/empty` });
  const { text } = await client.fails('NAVIGATION_FAILED', 'page_navigate', { url: `${site.origin}/reset` });
  assert.match(text, /ERR_/);
  assert.deepEqual(await go({ url: `${site.origin}/landed` }), ['/landed', 200]);
});

test('a page that redirects by script is followed to its end', async () => {
  const { fields } = await client.ok('page_navigate', {
    url: site.page('<script>location.replace("/landed")</script>'),
  });
  assert.equal(fields.url, `${site.origin}/landed`);
});

test('only http(s) pages are reached', async () => {
  for (const url of ['file:///etc/hostname', 'chrome://version', 'javascript:1', 'data:text/html,x']) {
    await client.fails('TAB_UNREACHABLE', 'page_navigate', { url });
    await client.fails('TAB_UNREACHABLE', 'page_openTab', { url });
  }
  await client.fails('INVALID_INPUT', 'page_navigate', { url: 'not a url' });
  await client.fails('INVALID_INPUT', 'page_openTab', { url: `${site.origin}/${'a'.repeat(2 << 20)}` });
  for (const url of ['chrome://version/', `chrome-extension://${browser.extensionId}/panel/panel.html`]) {
    const { tabId, shut } = await browser.open(url);
    await client.fails('TAB_UNREACHABLE', 'page_waitForElement', { target: 'css=body', tabId });
    await client.fails('TAB_UNREACHABLE', 'page_closeTab', { tabId });
    await shut();
  }
});

test('reads follow the person until the connection opens a tab, and a closed tab stays an error', async () => {
  const agent = await browser.client();
  const first = await browser.open(site.page('First'));
  assert.equal((await tabOf(agent)).tabId, first.tabId);
  const second = await browser.open(site.page('Second'));
  assert.equal((await tabOf(agent)).tabId, second.tabId);

  const { tabId } = (await agent.ok('page_openTab', { url: site.page('Own', { title: 'Own tab' }) })).fields;
  const { tabId: read, activeTabId } = await tabOf(agent);
  assert.deepEqual([read, activeTabId], [tabId, second.tabId]);
  const group = `chrome.tabs.get(${tabId}).then((tab) => chrome.tabGroups.get(tab.groupId)).then((group) => group.title)`;
  assert.equal(await browser.inWorker(group), 'Browsentic');
  assert.match(
    (await agent.ok('page_listTabs', { find: 'own TAB' })).body,
    new RegExp(`^${tabId} "Own tab" http\\S+$`),
  );

  await agent.ok('page_closeTab');
  await agent.fails('TAB_UNREACHABLE', 'page_waitForElement', { target: 'css=body' });
  await agent.ok('page_switchTab', { tabId: String(first.tabId) });
  assert.equal((await tabOf(agent)).tabId, first.tabId);
  await agent.ok('page_switchTab', { follow: true });
  assert.equal((await tabOf(agent)).tabId, second.tabId);
});

test('a wait finds what appears in a cross-origin frame, and a ref goes back to it', async () => {
  const inner = site.page('<script>onmessage = (e) => e.data === "go" && document.body.append("All done")</script>', {
    at: site.otherOrigin,
  });
  const page = await browser.open(site.page(`<iframe src="${inner}"></iframe><iframe srcdoc="Other"></iframe>`));
  await client.fails('TIMEOUT', 'page_waitForElement', { target: 'done', tabId: page.tabId, timeoutMs: 200 });
  const waiting = client.ok('page_waitForElement', { target: 'done', tabId: page.tabId, timeoutMs: 30_000 });
  await page.evaluate('frames[0].postMessage("go", "*")');
  const { ref } = (await waiting).fields;
  assert.equal((await client.ok('page_waitForElement', { target: ref })).fields.tabId, page.tabId);
  await page.evaluate('document.querySelector("iframe").remove()');
  await client.ok('page_waitForElement', { target: ref, state: 'detached' });
  await client.fails('STALE_REF', 'page_waitForElement', { target: ref });
  await client.fails('INVALID_INPUT', 'page_waitForElement', { target: 'css=>>', tabId: page.tabId });
});

test('a load that outlasts the call is carried on by the same call, with progress and no second request', async () => {
  const hasty = await browser.client({ env: { BROWSENTIC_CALL_MS: '3000' } });
  const args = { url: `${site.origin}/slow` };
  const messages = [];
  await hasty.fails('STILL_WAITING', 'page_openTab', args, { onprogress: ({ message }) => messages.push(message) });
  assert(messages.includes('Waiting for the page to load'));
  await until(() => held.length);
  held[0].writeHead(200, { 'content-type': 'text/html' }).end(html('At last'));
  const { fields } = await until(() => hasty.ok('page_openTab', args));
  assert.deepEqual([fields.status, held.length], [200, 1]);
});

test('a call in a tab whose first page is still on its way waits for that page', async () => {
  site.routes['/tardy'] = (_, response) =>
    setTimeout(() => response.writeHead(200, { 'content-type': 'text/html' }).end('Here at last'), 1000);
  const { id: tabId } = await browser.inWorker(`chrome.tabs.create({ url: '${site.origin}/tardy', active: false })`);
  await client.ok('page_waitForElement', { tabId, target: 'Here at last' });
});
