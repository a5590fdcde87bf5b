import assert from 'node:assert/strict';
import { test } from 'node:test';
import { html, setUp, until } from './support/index.mjs';
import { openPanel } from './support/panel.mjs';

const ALLOW = '[rules]\nrun-code = "allow"\nsite-tool = "allow"\n';
const held = [];
const { browser, site, client } = await setUp({
  config: ALLOW,
  flags: ['--enable-features=WebMCPTesting'],
  routes: {
    '/held': (_, response) => held.push(response),
    '/strict': (_, response) =>
      response
        .writeHead(200, { 'content-type': 'text/html', 'content-security-policy': "default-src 'none'" })
        .end(html('Strict', 'Strict')),
  },
});
const hurried = await browser.client({ env: { BROWSENTIC_CALL_MS: '2000' } });
const go = async (url) => (await client.ok('page_navigate', { url })).fields.tabId;
const value = async (code) => JSON.parse((await client.ok('page_runCode', { code })).body);

test("code gives its awaited value as JSON, in the page's own world", async () => {
  await go(site.page('<p id="a">A</p><script>var app = {count: 3}; const inner = 4</script>'));
  const cases = [
    ['app.count + inner', 7],
    ['{a: 1, b: [2]}', { a: 1, b: [2] }],
    ['Promise.resolve("é 😀");', 'é 😀'],
    ['await Promise.resolve(5) // five', 5],
    ['const x = 2; x * 3', 6],
    ['const x = await Promise.resolve(4); return x', 4],
    ['const x = 1; Promise.resolve(x)', 1],
    ['[new Set([1]), new Map([["k", 2n]]), document.querySelectorAll("p")]', [[1], [['k', '2']], ['<p#a>']]],
    ['debugger; 5', 5],
    ['undefined', null],
    ['null', null],
    ['NaN', null],
    ['"\\ud83d"', '\ud83d'],
    ['new Date(0)', '1970-01-01T00:00:00.000Z'],
  ];
  for (const [code, expected] of cases) assert.deepEqual(await value(code), expected, code);
  assert.match((await client.ok('page_runCode', { code: '() => 1' })).fields.hint, /function/);
  assert.equal(await value('typeof x'), 'undefined');
  await go(`${site.origin}/strict`);
  assert.equal(await value('document.title'), 'Strict');
});

test('bad code gets a clear error and leaves the tab usable', async () => {
  await go(site.page('Still here'));
  const fails = (error, code, more) => client.fails(error, 'page_runCode', { code, ...more });
  await fails('INVALID_INPUT', ' ');
  assert.match((await fails('INVALID_INPUT', 'let let = (')).body, /SyntaxError/);
  assert.match((await fails('ACTION_FAILED', 'null.x')).body, /TypeError/);
  assert.match((await fails('ACTION_FAILED', 'Promise.reject("no")')).body, /no/);
  assert.match((await fails('ACTION_FAILED', 'const a = {}; a.a = a; a')).text, /cycle/);
  assert.match((await fails('RESULT_TOO_LARGE', '"x".repeat(50000)')).text, /went through/);
  await fails('RESULT_TOO_LARGE', '"x".repeat(9e6)');
  const endless = [
    'while (true) {}',
    'await new Promise((go) => setTimeout(go)); for (;;) await 0',
    '({toJSON() { for (;;); }})',
    '/(a+)+$/.test("a".repeat(60) + "!")',
  ];
  for (const code of endless) {
    assert.match((await fails('TIMEOUT', code, { timeoutMs: 200 })).text, /so it was ended/, code);
    assert.equal(await value('document.body.innerText'), 'Still here');
  }
  assert.match((await fails('TIMEOUT', 'new Promise(() => {})', { timeoutMs: 200 })).text, /may still happen/);
  await fails('OUTCOME_UNKNOWN', 'new Promise(() => location.reload())');
});

test('a cancelled script that never ends is ended', async () => {
  await go(site.page('Cancelled'));
  const controller = new AbortController();
  const code = 'const r = new XMLHttpRequest(); r.open("GET", "/held", false); r.send(); for (;;);';
  const call = client.call('page_runCode', { code, timeoutMs: 50_000 }, { signal: controller.signal });
  (await until(() => held.pop())).end();
  controller.abort();
  await assert.rejects(call);
  assert.equal(await value('1 + 1'), 2);
});

test('a script that outlasts its call is carried on, with one card and one run', async (t) => {
  const tabId = await go(site.page('<script>var runs = 0</script>'));
  await value('runs');
  const panel = await openPanel(browser, { tabId });
  t.after(panel.shut);
  t.after(() => browser.configure(ALLOW));
  browser.configure('');
  const args = { tabId, code: '(runs++, fetch("/held").then((reply) => reply.text()))', timeoutMs: 60_000 };
  await hurried.fails('APPROVAL_PENDING', 'page_runCode', args);
  assert.match((await panel.cards(1))[0], /runs\+\+/);
  await panel.press('Allow');
  await panel.cards(0);
  await hurried.fails('STILL_WAITING', 'page_runCode', args);
  const response = await until(() => held.pop());
  await hurried.ok('page_listTabs');
  response.end('late');
  assert.equal((await hurried.ok('page_runCode', args)).body, '"late"');
  browser.configure(ALLOW);
  assert.equal(await value('runs'), 1);
});

const shop = (more = '') => `<script>
  var calls = [];
  const offer = (name, execute, rest) => document.modelContext.registerTool({ name, description: 'Does ' + name, execute, ...rest });
  ${more}</script>`;
const SHOP = shop(`
  offer('add', async (args) => (calls.push(args), { added: args.item }), {
    inputSchema: { type: 'object', properties: { item: { type: 'string' } }, required: ['item'] },
  });
  offer('broken', async () => { throw new Error('Out of stock') });
  offer('endless', async () => { for (;;); });
  offer('slow', async () => (calls.push('slow'), (await fetch('/held')).text()));`);

test("a site's tools are listed and called, in frames too", async () => {
  await go(site.page(`${SHOP}<iframe src="${site.page(shop("offer('framed', async () => 'inside')"))}"></iframe>`));
  const listed = (await client.ok('page_listSiteTools')).body.split('\n').map((line) => JSON.parse(line));
  assert.deepEqual(listed.map(({ name }) => name).sort(), ['add', 'broken', 'endless', 'framed', 'slow']);
  assert.deepEqual(listed.find(({ name }) => name === 'add').inputSchema.required, ['item']);
  const { body } = await client.ok('page_callSiteTool', { tool: 'add', args: { item: 'tea' } });
  assert.deepEqual(JSON.parse(body), { added: 'tea' });
  assert.equal((await client.ok('page_callSiteTool', { tool: 'framed' })).body, 'inside');

  assert.match((await client.fails('TARGET_NOT_FOUND', 'page_callSiteTool', { tool: 'ad' })).body, /^add$/m);
  assert.match((await client.fails('INVALID_INPUT', 'page_callSiteTool', { tool: 'add' })).body, /Missing: item/);
  await client.fails('ACTION_FAILED', 'page_callSiteTool', { tool: 'broken' });
  await client.fails('TIMEOUT', 'page_callSiteTool', { tool: 'endless', timeoutMs: 200 });
  assert.deepEqual(await value('calls'), [{ item: 'tea' }]);

  await go(site.page('None'));
  assert.equal((await client.ok('page_listSiteTools')).fields.count, 0);
  await go(site.page('Not secure', { at: site.origin.replace('127.0.0.1', 'plain.test') }));
  await client.fails('UNSUPPORTED', 'page_listSiteTools');
});

test("a site's tool that outlasts its call is carried on, and runs once", async () => {
  const args = { tabId: await go(site.page(SHOP)), tool: 'slow', timeoutMs: 60_000 };
  assert.deepEqual(await value('calls'), []);
  await hurried.fails('STILL_WAITING', 'page_callSiteTool', args);
  (await until(() => held.pop())).end('late');
  assert.equal((await hurried.ok('page_callSiteTool', args)).body, 'late');
  assert.deepEqual(await value('calls'), ['slow']);
});

test('a tool that is a form meets the rule for forms', async (t) => {
  t.after(() => browser.configure(ALLOW));
  const form = '<form method="post" action="/order" toolname="order" tooldescription="Orders" toolautosubmit>';
  await go(site.page(`${form}<input name="item"><button>Order</button></form>`));
  const args = { tool: 'order', args: { item: 'tea' } };
  browser.configure(`${ALLOW}form-submission = "deny"`);
  await client.fails('BLOCKED', 'page_callSiteTool', args);
  browser.configure(`${ALLOW}form-submission = "allow"`);
  await client.ok('page_callSiteTool', args);
  await until(() => site.posts.length);
  assert.deepEqual(site.posts, [{ path: '/order', body: 'item=tea' }]);
});

test('neither code nor a tool runs without its rule', async (t) => {
  t.after(() => browser.configure(ALLOW));
  const tabId = await go(site.page(SHOP));
  const calls = [
    ['page_runCode', { tabId, code: 'calls.push(1)' }],
    ['page_callSiteTool', { tabId, tool: 'add', args: { item: 'tea' } }],
  ];
  browser.configure(ALLOW.replaceAll('allow', 'deny'));
  for (const call of calls) await client.fails('BLOCKED', ...call);
  browser.configure('');
  for (const call of calls) await hurried.fails('APPROVAL_PENDING', ...call);
  await hurried.ok('page_listTabs');
  browser.configure(ALLOW);
  assert.deepEqual(await value('calls'), []);
});
