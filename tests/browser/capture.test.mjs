import assert from 'node:assert/strict';
import { test } from 'node:test';
import { html, setUp, until } from './support/index.mjs';

const json = (status, value, headers) => (_, response) =>
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(value));
const held = [];
const { browser, site, client } = await setUp({
  routes: {
    '/favicon.ico': (_, response) => response.writeHead(204).end(),
    '/api/items': json(200, { items: ['tea'] }, { 'access-control-allow-origin': '*' }),
    '/api/login': json(200, { user: 'ada', accessToken: 'SECRET-reply' }, { 'set-cookie': 'sid=SECRET-cookie' }),
    '/api/broken': json(500, { error: 'No database' }),
    '/reset': (request) => request.socket.destroy(),
    '/hop': (_, response) => response.writeHead(302, { location: '/api/items?code=SECRET-code' }).end(),
    '/held': (_, response) => held.push(response),
    '/worker.js': 'console.log("from a worker")',
  },
});
const BODIES = '[rules]\nnetwork-body-read = "allow"\n';
const at = (host) => site.origin.replace('127.0.0.1', host);

/** Opens a page as the person, and gives a function that reads its tab. */
async function open(t, body, tool) {
  const page = await browser.open(site.page(body));
  t.after(() => browser.configure(''));
  t.after(page.shut);
  const read = async (args) => (await client.whole(tool, { tabId: page.tabId, ...args })) ?? '';
  return { page, read, tabId: page.tabId };
}

test('the console is read from the first call on, by level and by words', async (t) => {
  const { page, read, tabId } = await open(t, '<script>console.log("on load")</script>', 'page_readConsole');
  const first = await client.ok('page_readConsole', { tabId });
  assert.deepEqual([first.fields.count, /starts now/.test(first.fields.hint)], [0, true]);
  await page.evaluate(`
    console.debug('quiet');
    console.log('%c%s has %d', 'color: red', 'Ada', 3, { a: 1, b: 'é' }, [1, 2], null, undefined);
    for (let i = 0; i < 3; i++) console.warn('again');
    setTimeout(function late() { null.x });
    Promise.reject(new Error('Nobody caught me'));
    fetch('/api/broken');`);
  const errors = await until(async () => {
    const text = await read({ level: 'error' });
    return text.match(/^\[error\]/gm)?.length === 3 && text;
  });
  assert.match(errors, /Uncaught TypeError: .*\n {2}at late /);
  assert.match(errors, /Uncaught \(in promise\) Error: Nobody caught me/);
  assert.match(errors, /status of 500.*api\/broken/);
  assert.doesNotMatch(errors, /again|quiet/);
  assert.deepEqual((await read()).split('\n').slice(0, 3), [
    '[debug] quiet',
    '[log] Ada has 3 {a: 1, b: "é"} [1, 2] null undefined',
    '[warning] again ×3',
  ]);
  assert.equal(await read({ find: 'AGAIN' }), '[warning] again ×3');
  assert.match(await read({ reload: true }), /^\[log\] on load \(http.*:1\)$/);
});

test('frames and workers are heard, and a flood is bounded', async (t) => {
  const frame = site.page('<script>console.log("from a frame")</script>', { at: site.otherOrigin });
  const body = `<iframe src="${frame}"></iframe><script>new Worker('/worker.js')</script>`;
  const { page, read, tabId } = await open(t, body, 'page_readConsole');
  assert.match(await read({ reload: true }), /from a frame/);
  await until(async () => /from a worker/.test(await read()));
  await page.evaluate('for (let i = 1; i <= 1100; i++) console.log("line " + i); console.log("x".repeat(1e6))');
  await until(async () => (await client.ok('page_readConsole', { tabId })).fields.dropped === 103);
  const lines = (await read()).split('\n');
  assert.deepEqual([lines.length, lines[0]], [1000, '[log] line 102']);
  assert.match(lines.at(-1), /^\[log\] x{2000}… \[cut short\]$/);
});

test('requests are listed with their outcome, and can be narrowed', async (t) => {
  const { page, read } = await open(
    t,
    '<script>fetch("/api/items").then((r) => r.json())</script>',
    'page_readNetwork',
  );
  assert.equal(await read(), '');
  assert.match(await read({ reload: true }), /^GET \S+page-\d+ 200 document.*^GET \S+\/api\/items 200 fetch/ms);
  await page.evaluate(`fetch('/held'); Promise.allSettled(['/api/broken', '/reset', '/hop'].map((url) => fetch(url)))`);
  const heads = async (args) => (await read(args)).match(/(?<=^GET http:\/\/[\d.:]+)\/\S+ \w+/gm);
  assert.deepEqual(await heads({ failedOnly: true }), ['/api/broken 500', '/reset failed']);
  assert.deepEqual(await heads({ find: 'held' }), ['/held pending']);
  assert.deepEqual(await heads({ find: 'code=' }), ['/hop 302', '/api/items?code=•••••••• 200']);
  held.pop().end();
});

test('credentials are masked everywhere, and bodies come only under their rule', async (t) => {
  const form =
    '<form method="post" action="/session-less"><input name="who" value="ada"><input type="password" name="q2">';
  const { page, read, tabId } = await open(t, form, 'page_readNetwork');
  await read();
  await client.ok('page_readConsole', { tabId });
  await page.evaluate(`document.forms[0].q2.value = 'SECRET typed'; console.log('typed', document.forms[0].q2.value);
    console.log({ apiKey: 'SECRET-logged', page: 2 });
    fetch('/api/login?page=2&api_key=SECRET-query&next=%2Fa%3Ftoken%3DSECRET-inner', {
      method: 'POST',
      headers: { authorization: 'Bearer SECRET-header', 'x-own': 'SECRET0123456789abcdefgh', 'x-view': 'wide' },
      body: JSON.stringify({ user: 'ada', password: 'SECRET "body"', card: { cvv: 123 } }),
    }).then((reply) => reply.json())`);
  const plain = await read();
  assert.match(plain, /login\?page=2&api_key=•+&next=•+ 200/);
  assert.match(plain, /> authorization: •+$/m);
  assert.match(plain, /> x-view: wide$/m);
  assert.doesNotMatch(plain, /SECRET|ada/);
  assert.equal(
    await client.whole('page_readConsole', { tabId, level: 'log', find: '[log]' }),
    '[log] typed ••••••••\n[log] {apiKey: "••••••••", page: 2}',
  );

  await client.fails('BLOCKED', 'page_readNetwork', { tabId, includeBodies: true });
  browser.configure(BODIES);
  const full = await read({ includeBodies: true });
  assert.match(full, /> body: {"user":"ada","password":"•+","card":{"cvv":"•+"}}$/m);
  assert.match(full, /< body: {"user":"ada","accessToken":"•+"}$/m);
  await page.evaluate('document.forms[0].q2.value = "SECRET later"; document.forms[0].submit()');
  await until(() => page.evaluate('document.title === "Received"'));
  const later = await read({ includeBodies: true });
  assert.match(later, /> body: who=ada&q2=•+$/m);
  assert.doesNotMatch(full + later, /SECRET/);
});

test("a permit for bodies does not cover another site's frame", async (t) => {
  const frame = site.page('<script>fetch("/api/items").then((r) => r.json())</script>', { at: site.otherOrigin });
  const { read } = await open(t, `<iframe src="${frame}"></iframe>`, 'page_readNetwork');
  browser.configure(BODIES);
  await read({ reload: true });
  const text = await until(() => read({ includeBodies: true, find: 'api/items 200' }));
  assert.match(text, /another site made this request/);
  assert.doesNotMatch(text, /tea/);
});

test('nothing comes from a blocked site: not a frame, a request, a visit, or what was kept before', async (t) => {
  const talks = `<script>console.log("private words"); fetch("${site.origin}/api/items?private")</script>`;
  const bank = site.page(talks, { at: at('www.bank.test') });
  const body = `<iframe src="${bank}"></iframe><script>console.log('public words'); fetch('${at('bank.test')}/api/broken')</script>`;
  const { page, read, tabId } = await open(t, body, 'page_readNetwork');
  const both = async (args) => `${await client.whole('page_readConsole', { tabId })}\n${await read(args)}`;
  await both({ reload: true });
  await until(async () => /private words.*items\?private/s.test(await both()));

  browser.configure('[sites]\nblocked = ["bank.test"]');
  for (const text of [await both(), await both({ reload: true }), await both()]) {
    assert.match(text, /public words/);
    assert.doesNotMatch(text, /private|bank/);
  }
  const go = async (url) => {
    await page.send('Page.navigate', { url });
    await until(() => page.evaluate(`location.href === '${url}' && document.readyState === 'complete'`));
  };
  await go(bank);
  for (const tool of ['page_readConsole', 'page_readNetwork']) await client.fails('BLOCKED', tool, { tabId });
  await go(site.page('Back'));
  assert.doesNotMatch(await both(), /private|bank/);
});

test('a reload that outlasts its call is carried on, and loads once', async (t) => {
  const { tabId, page } = await open(t, 'First', 'page_readNetwork');
  site.routes[await page.evaluate('location.pathname')] = (_, response) => held.push(response);
  const hurried = await browser.client({ env: { BROWSENTIC_CALL_MS: '3000' } });
  await hurried.fails('STILL_WAITING', 'page_readConsole', { tabId, reload: true });
  const response = await until(() => held.pop());
  response.writeHead(200, { 'content-type': 'text/html' }).end(html('<script>console.log("at last")</script>'));
  assert.match((await hurried.ok('page_readConsole', { tabId, reload: true })).body, /at last/);
  assert.equal(held.length, 0);
});
