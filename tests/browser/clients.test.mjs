// Many clients and profiles, the size guard, and the commands that use the browser from a shell.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { launch, parse, setUp, until } from './support/index.mjs';

const config = '[rules]\nrun-code = "allow"';
const { browser, site, client } = await setUp({ config });
const { home } = browser;
const BUTTONS = `<script>clicks = []; onclick = (event) => clicks.push(event.target.textContent)</script>
  ${[...'abcdefgh'].map((name) => `<button>${name}</button>`).join('')}`;
const clicksOf = (page) => page.evaluate('clicks.join("")');

test('an action goes to the tab that was last read, even after the person has switched', async () => {
  const [agent, other] = await Promise.all([browser.client(), browser.client()]);
  const first = await browser.open(site.page(BUTTONS));
  const ref = /(e\d+) button "c"/.exec((await agent.ok('page_getPageInfo')).body)[1];
  const { cursor } = (await agent.ok('page_extractText', { maxLength: 3 })).fields;
  const second = await browser.open(site.page(BUTTONS));

  const { tabId, activeTabId } = (await agent.ok('page_clickElement', { target: 'a' })).fields;
  assert.deepEqual([tabId, activeTabId], [first.tabId, second.tabId]);
  assert.equal((await agent.ok('page_extractText')).fields.tabId, first.tabId);
  await other.ok('page_clickElement', { target: 'b' });
  assert.equal((await other.ok('page_extractText', { cursor })).fields.tabId, first.tabId);
  await other.ok('page_clickElement', { target: ref });
  await other.fails('STALE_REF', 'page_clickElement', { target: ref, tabId: second.tabId });
  await other.ok('page_clickElement', { target: 'd', tabId: second.tabId });
  assert.deepEqual([await clicksOf(first), await clicksOf(second)], ['ac', 'bd']);

  await first.shut();
  await until(async () => !(await agent.ok('page_listTabs')).body.includes(first.tabId));
  await agent.fails('TAB_UNREACHABLE', 'page_clickElement', { target: 'e' });
  await agent.fails('STALE_REF', 'page_clickElement', { target: ref });
  await agent.fails('STALE_CURSOR', 'page_extractText', { cursor });
  assert.equal(await clicksOf(second), 'bd');
});

test('actions in one tab run in order, and another tab does not wait for them', async () => {
  const slow = await browser.open(site.page(BUTTONS, { at: site.otherOrigin }));
  const quick = await browser.open(site.page(BUTTONS));
  const click = (target, { tabId }) => client.ok('page_clickElement', { target, tabId });
  await Promise.all([...'hgfedcba'].map((name) => click(name, quick)));
  assert.equal(await clicksOf(quick), 'hgfedcba');

  const held = new Promise((resolve) => (site.routes['/held'] = (_, response) => resolve(response)));
  await slow.evaluate(`document.querySelector('button').onclick = () => {
    const request = new XMLHttpRequest(); request.open('GET', '/held', false); request.send() }`);
  const queued = Promise.all([click('a', slow), click('b', slow)]);
  const response = await held;
  await click('a', quick);
  response.end();
  await queued;
  assert.equal(await clicksOf(slow), 'ab');
});

test('calls sent together take effect in the order in which they were sent', async () => {
  const agent = await browser.client();
  const person = await browser.open(site.page(BUTTONS));
  const own = await browser.open(site.page(BUTTONS), { background: true });
  await Promise.all([agent.ok('page_switchTab', { tabId: own.tabId }), agent.ok('page_clickElement', { target: 'a' })]);
  assert.deepEqual([await clicksOf(person), await clicksOf(own)], ['', 'a']);
  const next = site.page(BUTTONS);
  await Promise.all([agent.ok('page_navigate', { url: next }), agent.ok('page_clickElement', { target: 'b' })]);
  assert.deepEqual(await own.evaluate('[location.href, clicks]'), [next, ['b']]);
  await Promise.all([agent.ok('page_openTab', { url: next }), agent.ok('page_clickElement', { target: 'c' })]);
  assert.equal(await clicksOf(own), 'b');
});

test('a new tab can be navigated, and the blank and blob: tabs that a page made can be used', async () => {
  const fresh = await browser.inWorker('chrome.tabs.create({}).then(({id}) => id)');
  const url = site.page(`<button onclick="window.open().document.body.append('On blank')">Blank</button>
    <button onclick="window.open(window.URL.createObjectURL(new Blob(['On blob'], {type: 'text/html'})))">Blob</button>`);
  await client.fails('TAB_UNREACHABLE', 'page_extractText', { tabId: fresh });
  await client.ok('page_navigate', { tabId: fresh, url });
  for (const target of ['blank', 'blob']) {
    const { newTabId: tabId } = (await client.ok('page_clickElement', { tabId: fresh, target })).fields;
    assert.equal((await client.ok('page_extractText', { tabId })).body, `On ${target}`);
    await client.ok('page_closeTab', { tabId });
  }
});

test('a result over the limit is refused whole after the call went through, and the rest is made to fit', async () => {
  const small = await browser.client({ env: { BROWSENTIC_RESULT_BYTES: '1000' } });
  const long = '語'.repeat(400);
  const url = `${site.page(`<button>${long}</button>`.repeat(30), { title: long })}?${'q'.repeat(3000)}`;
  const results = [await small.ok('page_openTab', { url }), await small.ok('browsentic_status')];
  assert(Buffer.byteLength(results[0].fields.url) <= 200);
  results.push(await small.fails('RESULT_TOO_LARGE', 'page_runCode', { code: 'window.ran = "語".repeat(334)' }));
  assert.match(results.at(-1).text, /went through.*Return less/);
  assert.equal((await small.ok('page_runCode', { code: 'ran.length' })).body, '334');
  results.push(await small.fails('AMBIGUOUS_TARGET', 'page_clickElement', { target: 'css=button' }));
  results.push(await small.ok('page_screenshot'), ...(await small.groups('page_listTabs')));
  for (const { text } of results) assert(Buffer.byteLength(text) <= 1000, text);

  const raw = await small.sdk.callTool({ name: 'page_extractText', arguments: { maxLength: '200000' } });
  assert.deepEqual([raw.structuredContent, raw.content.length], [undefined, 1]);
  assert(parse(raw).body.length <= 250);
  await small.ok('page_closeTab');
});

test('`call` and `read` work from a shell, with no limits unless the variables set them', async () => {
  const lines = Array.from(
    { length: 3000 },
    (_, index) => `${index} ${'word '.repeat(15)}${index % 100 ? 'end' : '語😀'}`,
  );
  const url = site.page(`<pre>${lines.join('\n')}</pre>`);
  const tabs = async () => (await client.ok('page_listTabs')).body;
  const before = await tabs();
  const read = await home.run(['read', url]);
  assert(read.status === 0 && read.stdout.includes(lines.join('\n')) && !read.stdout.includes('untrusted'));
  assert.equal(await tabs(), before);

  const page = await browser.open(url);
  assert((await home.run(['read'])).stdout === read.stdout);
  const call = async (env) => {
    const { stdout } = await home.run(['call', 'page_extractText', '{"maxLength": 100000}'], env);
    return [...parse({ content: [{ text: stdout.slice(0, -1) }] }).body].length;
  };
  assert((await call()) > 90_000);
  assert((await call({ BROWSENTIC_RESULT_BYTES: '4000' })) <= 1000);
  const failed = await home.run(['call', 'page_extractText', '{"target": "css=#nothing"}']);
  assert.deepEqual([failed.status, failed.stdout.split(':')[0]], [1, 'TARGET_NOT_FOUND']);
  const refused = await home.run(['read', 'file:///etc/hostname']);
  assert.deepEqual([refused.status, refused.stdout], [1, '']);
  assert.match(refused.stderr, /TAB_UNREACHABLE/);
  await page.shut();
});

test('profiles keep their names through restarts in reverse order, and a client never falls over', async (t) => {
  const second = await launch({ home, profile: 'second' });
  t.after(second.close);
  const mark = async () => {
    await browser.open(site.page('In the first'));
    await second.open(site.page('In the second'));
  };
  const textOf = async (someone) => (await someone.ok('page_extractText')).body.trim();
  await mark();
  await second.inWorker('chrome.windows.create({focused: true}).then(({id}) => chrome.windows.remove(id))');
  const [named, focused, lost] = await Promise.all(
    [['--profile', 'Chromium'], [], ['--profile', 'work']].map((args) => home.client({ args })),
  );
  assert.deepEqual([await textOf(named), await textOf(focused)], ['In the first', 'In the second']);
  assert.match((await lost.fails('EXTENSION_OFFLINE', 'page_listTabs')).text, /"work".*"chromium-2", "chromium"/);

  await second.quit();
  assert.match((await focused.fails('EXTENSION_OFFLINE', 'page_extractText')).text, /never moves/);
  await browser.quit();
  await second.start();
  await browser.start();
  await mark();
  assert.deepEqual([await textOf(named), await textOf(focused)], ['In the first', 'In the second']);
  assert.equal((await home.run(['read', '--profile', 'chromium-2'])).stdout, 'In the second\n');
  assert.equal((await named.ok('browsentic_status')).fields.profile, 'chromium');
});
