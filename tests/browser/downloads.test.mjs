import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { after, beforeEach, test } from 'node:test';
import { fixture, hashOf, megabytes, sha256, startSite, untilWaiting } from './files/site.mjs';
import { launch, until } from './support/index.mjs';
import { asPanel, openPanel } from './support/panel.mjs';

const ALLOW = '[rules]\nfile-download = "allow"\n';
const CAPTURE = 'page_captureDownload';
const SAVE = `function save(download, text) {
  Object.assign(document.createElement('a'), { download, href: URL.createObjectURL(new Blob([text])) }).click();
}`;
const [browser, site] = await Promise.all([launch({ config: ALLOW }), startSite()]);
const client = await browser.client();
after(() => Promise.all([browser.close(), site.close()]));
beforeEach(() => browser.configure(ALLOW));

const store = join(browser.home.state, 'files');
const downloads = join(browser.home.dir, 'Downloads');
const inFolder = (folder) => (existsSync(folder) ? readdirSync(folder).filter((name) => !name.startsWith('.')) : []);
const show = async (html, by = client) => (await by.ok('page_openTab', { url: site.page(html) })).fields.tabId;
const bytesOf = ({ fields }) => readFileSync(fields.savedTo, 'utf8');

/** A file whose second half waits for `finish()`. */
function heldFile(name, start = '') {
  let finish;
  const finished = new Promise((resolve) => {
    finish = resolve;
  });
  const url = site.file(name, async function* () {
    yield start.padEnd(4096, 'a');
    await finished;
    yield 'end';
  });
  return { url, finish };
}

test('downloads behind a cookie, from a blob, through a redirect, in a new tab and in a frame are captured in a row', async () => {
  const frame = site.page(
    `<button onclick="save('framed.csv', 'framed')">Framed</button><script>${SAVE}</script>`,
    site.shop,
  );
  await show(`<a href="${site.file('a.csv', 'cookie')}">Cookie</a> <a href="${site.redirect(site.file('a.csv', 'redirect'))}">Redirect</a>
    <a target=_blank href="${site.file('a.csv', 'tab')}">Tab</a> <button onclick="window.open('${site.file('a.csv', 'opened')}')">Opened</button>
    <a download="a.csv" href="${site.file('a.csv', 'attribute')}">Attribute</a> <a download="a.csv" href="data:text/csv,data">Data</a>
    <button onclick="setTimeout(save, 300, 'a.csv', 'blob')">Blob</button> <iframe src="${frame}"></iframe><script>${SAVE}</script>`);
  const paths = new Set();
  for (const target of ['Cookie', 'Redirect', 'Tab', 'Opened', 'Attribute', 'Data', 'Blob', 'Framed']) {
    const reply = await client.ok(CAPTURE, { target, timeoutMs: 20_000 });
    const { savedTo, bytes, mime, sha256: hash } = reply.fields;
    const content = target.toLowerCase();
    assert.deepEqual([bytesOf(reply), bytes, mime, hash], [content, content.length, 'text/csv', sha256(content)]);
    assert.deepEqual([dirname(savedTo), statSync(savedTo).mode & 0o777], [store, 0o600]);
    paths.add(savedTo);
  }
  assert.equal(paths.size, 8);
  assert.deepEqual(inFolder(downloads), []);
});

test("a url is fetched with the person's cookies, and a hostile name is stored safely", async () => {
  await show('Signed in');
  for (const name of ['../../escape.txt', 'a\u0007b.txt', 'CON.txt', `${'long'.repeat(75)}.txt`]) {
    const reply = await client.ok(CAPTURE, { url: site.redirect(site.file(name, 'private')) });
    assert.deepEqual([bytesOf(reply), dirname(reply.fields.savedTo)], ['private', store]);
    assert.match(basename(reply.fields.savedTo), /^(?!con\.)\w[\w .-]{0,120}$/i);
  }
});

test('captures made at once each get their own file, and the list gives them in groups, newest first', async () => {
  const names = Array.from({ length: 12 }, (_, at) => `batch-${at}`);
  const urls = names.map((name) => site.file(`${name}.txt`, name));
  await show(urls.map((url, at) => `<a download href="${url}">${names[at]}</a>`).join(' '));
  const replies = await Promise.all(
    names.map((target, at) => client.ok(CAPTURE, at < 3 ? { target, timeoutMs: 20_000 } : { url: urls[at] })),
  );
  assert.deepEqual(replies.map(bytesOf), names);
  const { fileId } = (await client.ok(CAPTURE, { url: site.file('batch-last.txt', 'last') })).fields;
  const narrow = await browser.client({ env: { BROWSENTIC_RESULT_BYTES: '1000' } });
  const groups = await narrow.groups('page_listFiles', { find: 'BATCH' });
  const ids = groups
    .map(({ body }) => body)
    .join('')
    .match(/^f\w+/gm);
  assert.ok(groups.length > 1);
  assert.deepEqual([ids[0], ids.slice(1).sort()], [fileId, replies.map(({ fields }) => fields.fileId).sort()]);
});

test('a PDF or picture that opens in a tab is captured', async () => {
  const [pdf, png] = [site.shown('statement.pdf', 'application/pdf'), site.shown('scan.png', 'image/png')];
  await show(`<a target=_blank href="${pdf}">New</a> <a href="${png}">Here</a>
    <button onclick="fetch('${pdf}').then((r) => r.blob()).then((b) => window.open(window.URL.createObjectURL(b)))">Blob</button>`);
  for (const [target, name] of [
    ['New', 'statement.pdf'],
    ['Blob', 'statement.pdf'],
    ['Here', 'scan.png'],
  ]) {
    assert.equal(
      (await client.ok(CAPTURE, { target, timeoutMs: 20_000 })).fields.sha256,
      sha256(fixture(name)),
      target,
    );
  }
});

test('a PDF that opens in a frame, answers a form, or can be fetched only once is captured', async () => {
  const pdf = fixture('statement.pdf');
  const once = (headers) => {
    const url = site.route((_, response) => {
      if (site.hitsOf(url) > 1) return response.writeHead(200, { 'content-type': 'text/html' }).end('Expired');
      response.writeHead(200, { 'content-type': 'application/pdf', ...headers }).end(pdf);
    });
    return url;
  };
  const uncached = { 'cache-control': 'no-store', 'content-disposition': 'inline; filename="May (1).pdf"' };
  browser.configure(`${ALLOW}form-submission = "allow"\n`);
  await show(`<form method=post action="${once()}"><button>Post</button></form> <a href="${once(uncached)}">Once</a>
    <a target=view href="${once()}">Frame</a> <iframe name=view></iframe> <a target=_blank href="${once(uncached)}">Lost</a>`);
  for (const target of ['Post', 'Once', 'Frame']) {
    const { fields, body } = await client.ok(CAPTURE, { target, timeoutMs: 20_000 });
    assert.equal(fields.sha256, sha256(pdf), target);
    assert.match(body, target === 'Once' ? /^May \(1\)\.pdf$/ : /\.pdf$/);
  }
  assert.match((await client.fails('DOWNLOAD_FAILED', CAPTURE, { target: 'Lost' })).text, /with a web page/);
});

test('a file that the browser holds back as insecure is said to be, with its address', async () => {
  const plain = (url) => url.replace('127.0.0.1', 'intranet.test');
  const url = plain(
    site.file('ledger.xls', function* () {
      yield 'a,b';
    }),
  );
  await client.ok('page_openTab', { url: plain(site.page(`<a href="${url}">Ledger</a>`)) });
  const { text, body } = await client.fails('DOWNLOAD_FAILED', CAPTURE, { target: 'Ledger', timeoutMs: 20_000 });
  assert.deepEqual([/plain http/.test(text), body], [true, url]);
});

test('a download that the person starts meanwhile, in any tab, is never taken, moved or deleted', async () => {
  let answer;
  const slow = site.route((_, response) => {
    answer = () => response.writeHead(200, { 'content-disposition': 'attachment; filename=agent.txt' }).end('agent');
  });
  const url = site.page(`<a href="${slow}" target=_blank>Slow</a><script>${SAVE}</script>`);
  const own = await browser.open(url);
  const other = await browser.open(site.page(`<a href="${site.file('mine.txt', 'mine')}">Mine</a>`));
  const capture = client.ok(CAPTURE, { target: 'Slow', tabId: own.tabId });
  await until(() => answer);
  await other.evaluate('document.links[0].click()', { userGesture: true });
  await own.evaluate("save('mine-too.txt', 'mine')", { userGesture: true });
  await until(() => ['mine.txt', 'mine-too.txt'].every((name) => inFolder(downloads).includes(name)));
  answer();
  assert.equal(bytesOf(await capture), 'agent');
  const [{ id }] = await browser.inWorker("chrome.downloads.search({query: ['mine.txt']})");
  await client.fails('INVALID_INPUT', CAPTURE, { downloadId: id });
  assert.deepEqual(inFolder(downloads).sort(), ['mine-too.txt', 'mine.txt']);
});

test("what the person clicks or types in the same tab is theirs, even while a button's export is awaited", async () => {
  const next = site.page(`<script>${SAVE}; save('next.txt', 'theirs')</script>`);
  const click = (page) => asPanel(page).click({ x: 300, y: 600 });
  for (const [name, onclick, act] of [
    ['clicked.txt', "setTimeout(save, 300, 'clicked.txt', 'theirs')", click],
    ['next.txt', `location = '${next}'`, click],
    ['typed.txt', '', (page) => page.send('Page.navigate', { url: site.file('typed.txt', 'theirs') })],
  ]) {
    const page = await browser.open(
      site.page(`<button>Export</button><script>${SAVE}</script>
      <button style="position: fixed; inset: 50% 0 0; width: 100%; height: 50%" onclick="${onclick}">Other</button>`),
    );
    const stop = new AbortController();
    const args = { target: 'Export', tabId: page.tabId };
    const { reply } = await untilWaiting(client, CAPTURE, args, 'download', { signal: stop.signal });
    await act(page);
    await until(() => inFolder(downloads).includes(name), name);
    // Had the capture taken it, it would have ended sooner than another that begins now.
    await client.ok(CAPTURE, { url: site.file('later.txt', 'later') });
    stop.abort();
    await assert.rejects(reply, name);
    assert.equal(readFileSync(join(downloads, name), 'utf8'), 'theirs');
    await page.shut();
  }
});

test('a download that begins on the page after the click is captured', async () => {
  const next = site.page(`<meta http-equiv=refresh content="0; url=${site.file('thanks.csv', 'thanks')}">Thank you`);
  await show(`<a href="${next}">Get</a>`);
  assert.equal(bytesOf(await client.ok(CAPTURE, { target: 'Get', timeoutMs: 20_000 })), 'thanks');
  // No other tab shows this origin, so its blob can only be the new tab's.
  const popup = site.page(`<script>${SAVE}; save('popup.csv', 'popup')</script>`).replace('127.0.0.1', 'popup.test');
  await show(`<a target=_blank href="${popup}">Open</a>`);
  assert.equal(bytesOf(await client.ok(CAPTURE, { target: 'Open', timeoutMs: 20_000 })), 'popup');
});

test('programs, large files, broken transfers and missing files fail by their cause and leave nothing', async () => {
  await show(
    `<a href="${site.file('notes.txt', '\x7fELF\x02\x01')}">Disguised</a> <a href="${site.bank}/missing">Missing</a> <button>Nothing</button>`,
  );
  const before = [inFolder(store), inFolder(downloads)];
  browser.configure(`${ALLOW}[files]\nmax-megabytes = 1\n`);
  const cut = site.route((_, response) => {
    response.writeHead(200, { 'content-disposition': 'attachment; filename=cut.csv', 'content-length': 900_000 });
    response.write('a'.repeat(5000), () => response.destroy());
  });
  await client.fails('DOWNLOAD_REFUSED', CAPTURE, { target: 'Disguised' });
  await client.fails('DOWNLOAD_REFUSED', CAPTURE, { url: site.file('Setup.EXE', 'text') });
  await client.fails('DOWNLOAD_REFUSED', CAPTURE, { url: site.file('setup.deb', 'text') });
  await client.fails('FILE_TOO_LARGE', CAPTURE, { url: site.file('big.bin', () => megabytes(3)) });
  await client.fails('DOWNLOAD_FAILED', CAPTURE, { url: cut });
  await client.fails('DOWNLOAD_FAILED', CAPTURE, { url: `${site.bank}/missing` });
  await client.fails('TAB_UNREACHABLE', CAPTURE, { url: 'file:///nowhere.txt' });
  await client.fails('TIMEOUT', CAPTURE, { url: heldFile('held.txt').url, timeoutMs: 500 });
  await client.fails('TIMEOUT', CAPTURE, { url: site.route(() => {}), timeoutMs: 300 });
  await client.fails('TIMEOUT', CAPTURE, { target: 'Nothing', timeoutMs: 300 });
  await client.fails('DOWNLOAD_FAILED', CAPTURE, { target: 'Missing' });
  browser.configure(`${ALLOW}[files]\nstore-megabytes = 1\n`);
  assert.match(
    (await client.fails('DOWNLOAD_FAILED', CAPTURE, { url: site.file('a.bin', () => megabytes(1)) })).text,
    /store is full/,
  );
  await until(() => String([inFolder(store), inFolder(downloads)]) === String(before));
});

test('a login page in place of the file is called that', async () => {
  await show(`<a href="${site.redirect(site.login())}">Statement</a>`);
  assert.match((await client.fails('DOWNLOAD_FAILED', CAPTURE, { target: 'Statement' })).text, /login page/);
  const { fields } = await client.ok(CAPTURE, { url: site.login() });
  assert.match(fields.hint, /login page/);
  assert.match(
    (await client.fails('FILE_UNREADABLE', 'page_extractText', { fileId: fields.fileId })).text,
    /login page/,
  );
});

test('a denied rule or a blocked site, even behind a redirect, yields no file', async () => {
  const elsewhere = site.route(
    (_, response) => response.writeHead(200, { 'content-disposition': 'attachment' }).end('x'),
    site.shop,
  );
  const { fields } = await client.ok(CAPTURE, { url: elsewhere });
  browser.configure(`${ALLOW}[sites]\nblocked = ["localhost"]\n`);
  await client.fails('BLOCKED', CAPTURE, { url: site.redirect(elsewhere) });
  await client.fails('BLOCKED', 'page_extractText', { fileId: fields.fileId });
  browser.configure('[rules]\nfile-download = "deny"\n');
  const url = site.file('denied.txt', 'x');
  await client.fails('BLOCKED', CAPTURE, { url });
  assert.equal(site.hitsOf(url), 0);
});

test('a long transfer outlasts STILL_WAITING with one request, and a cancel ends it', async () => {
  const hasty = await browser.client({ env: { BROWSENTIC_CALL_MS: '2000' } });
  const [held, dropped] = [heldFile('long.txt'), heldFile('dropped.txt')];
  await show(`<a href="${held.url}">Long</a>`, hasty);
  await hasty.fails('STILL_WAITING', CAPTURE, { target: 'Long' });
  await hasty.ok('page_listTabs');
  held.finish();
  const reply = await until(async () => {
    const reply = await hasty.call(CAPTURE, { target: 'Long' });
    return reply.code !== 'STILL_WAITING' && reply;
  });
  assert.deepEqual([reply.fields?.bytes, site.hitsOf(held.url)], [4099, 1], reply.text);

  const stop = new AbortController();
  const capture = client.call(CAPTURE, { url: dropped.url }, { signal: stop.signal });
  await until(() => inFolder(downloads).some((name) => name.endsWith('.crdownload')));
  stop.abort();
  await assert.rejects(capture);
  await until(
    () => site.wasBrokenOff(dropped.url) && !inFolder(downloads).some((name) => name.endsWith('.crdownload')),
  );
});

test('the panel shows how far a transfer is, and Stop ends it, in its call or after STILL_WAITING', async () => {
  const hasty = await browser.client({ env: { BROWSENTIC_CALL_MS: '2000' } });
  const panel = await openPanel(browser);
  const before = inFolder(store);
  for (const by of [client, hasty]) {
    const { url } = heldFile('stopped.txt');
    const capture = by.fails(by === hasty ? 'STILL_WAITING' : 'CANCELLED', CAPTURE, { url });
    await until(async () => /stopped\.txt.*4\.0 KB/.test((await panel.rows()).at(-1)), 'the row shows the progress');
    if (by === hasty) await capture;
    await panel.press('Stop');
    await capture;
    await until(() => site.wasBrokenOff(url) && !inFolder(downloads).some((name) => name.startsWith('stopped')));
  }
  assert.deepEqual(inFolder(store), before);
  await panel.shut();
});

test('a click or a navigation reports its download, which stays in place and is captured with no second request', async () => {
  const file = (name) => site.file(`${name}.csv`, name);
  const urls = Object.fromEntries(
    ['Link', 'Tab', 'Attribute', 'Navigated', 'Opened'].map((name) => [name, file(name)]),
  );
  urls.Bare = site.route((_, response) => response.writeHead(200, { 'content-type': 'application/zip' }).end('Bare'));
  const frame = site.page(
    `<button onclick="save('f.csv', 'Framed')">Framed</button><script>${SAVE}</script>`,
    site.shop,
  );
  const tabId = await show(`<a href="${urls.Link}">Link</a> <a target=_blank href="${urls.Tab}">Tab</a>
    <a download href="${urls.Attribute}">Attribute</a> <a href="${urls.Bare}">Bare</a> <iframe src="${frame}"></iframe>
    <button onclick="fetch('/').then(() => save('b.csv', 'Blob'))">Blob</button><script>${SAVE}</script>
    <button onclick="confirm('Sure?') && save('c.csv', 'Confirmed')">Confirmed</button>`);
  await client.ok('page_clickElement', { target: 'Confirmed' });
  const steps = [
    ['Confirmed', 'page_handleDialog', { accept: true }],
    ...['Link', 'Tab', 'Attribute', 'Bare', 'Blob', 'Framed'].map((target) => [
      target,
      'page_clickElement',
      { target },
    ]),
    ['Navigated', 'page_navigate', { url: urls.Navigated }],
    ['Opened', 'page_openTab', { url: urls.Opened }],
  ];
  const before = inFolder(downloads).length;
  for (const [name, tool, args] of steps) {
    const { fields, text } = await client.ok(tool, args);
    assert.ok(fields.downloadId && !fields.newTabId, `${name}: ${text}`);
    assert.equal(bytesOf(await client.ok(CAPTURE, { downloadId: fields.downloadId })), name);
    if (urls[name]) assert.equal(site.hitsOf(urls[name]), 1);
  }
  assert.equal(inFolder(downloads).length, before + steps.length);
  assert.equal((await client.ok('page_extractText')).fields.tabId, tabId);
});

test('what a click or a navigation downloads is cancelled if it is a program, or if the rule is deny', async () => {
  const [exe, elf, csv] = [site.file('a.exe', 'x'), site.file('a.txt', '\x7fELF\x02\x01'), site.file('no.csv', 'x')];
  await show(`<a href="${exe}">Named</a> <a href="${elf}">Disguised</a> <a href="${csv}">Table</a>
    <button onclick="setTimeout(save, 700, 'late.csv', 'late')">Late</button><script>${SAVE}</script>`);
  const before = inFolder(downloads);
  const click = async (target) => (await client.ok('page_clickElement', { target })).fields;
  assert.match((await click('Named')).downloadCancelled, /program/);
  await client.fails('DOWNLOAD_REFUSED', 'page_navigate', { url: exe });
  // Its content may arrive only after the receipt.
  const { downloadId, downloadCancelled } = await click('Disguised');
  if (!downloadCancelled) await client.fails('DOWNLOAD_REFUSED', CAPTURE, { downloadId });
  browser.configure('[rules]\nfile-download = "deny"\n');
  const denied = await click('Table');
  assert.deepEqual([denied.downloadId, /deny/.test(denied.downloadCancelled)], [undefined, true]);
  await client.fails('BLOCKED', 'page_navigate', { url: csv });
  const refusals = async () => JSON.stringify(await browser.inWorker('chrome.storage.session.get()')).split('denied');
  const { length } = await refusals();
  await click('Late');
  await until(async () => (await refusals()).length > length);
  await until(() => String(inFolder(downloads)) === String(before));
});

test('a program that is removed while it is being captured is still called a program', async (t) => {
  const { url, finish } = heldFile('late.txt', '\x7fELF\x02\x01');
  await show(`<a href="${url}">Disguised</a>`);
  const { downloadId } = (await client.ok('page_clickElement', { target: 'Disguised' })).fields;
  // The capture's next look at the download is answered only once the file has been judged and removed.
  await browser.inWorker(`{
    const { search } = chrome.downloads;
    globalThis.restore = () => void Object.assign(chrome.downloads, { search });
    globalThis.looks = 0;
    chrome.downloads.search = async (query) => {
      if (++looks < 2) return search(query);
      restore();
      const next = (event) => new Promise((resolve) => event.addListener(resolve));
      const [[item]] = await Promise.all([search(query), next(chrome.downloads.onErased)]);
      return [{ ...item, state: 'complete' }];
    };
  }`);
  t.after(() => browser.inWorker('restore()'));
  const capture = client.fails('DOWNLOAD_REFUSED', CAPTURE, { downloadId });
  await until(() => browser.inWorker('looks === 2'));
  finish();
  assert.match((await capture).text, /program/);
});

test('a capture clicks with trusted input, and an export form meets the rule for submissions', async () => {
  const action = site.file('export.csv', 'posted');
  await show(`<button onclick="event.isTrusted && save('t.csv', 'trusted')">Guarded</button><script>${SAVE}</script>
    <form method=post action="${action}"><button>Export</button><b onclick="this.parentNode.submit()">Scripted</b></form>`);
  assert.equal(bytesOf(await client.ok(CAPTURE, { target: 'Guarded' })), 'trusted');
  browser.configure(`${ALLOW}form-submission = "deny"\n`);
  for (const target of ['Export', 'Scripted']) await client.fails('BLOCKED', CAPTURE, { target });
  assert.equal(site.hitsOf(action), 0);
  browser.configure(`${ALLOW}form-submission = "allow"\n`);
  for (const target of ['Export', 'Scripted']) assert.equal(bytesOf(await client.ok(CAPTURE, { target })), 'posted');
});

test("the person's download while a capture's card is up is theirs", async () => {
  const page = await browser.open(
    site.page(`<form method=post action="${site.file('export.csv', 'posted')}"><button>Export</button></form>
    <button style="position: fixed; inset: 50% 0 0; width: 100%; height: 50%" onclick="save('aside.txt', 'theirs')">Other</button>
    <script>${SAVE}</script>`),
  );
  const panel = await openPanel(browser);
  const capture = client.ok(CAPTURE, { target: 'Export', tabId: page.tabId });
  await panel.cards(1);
  await asPanel(page).click({ x: 300, y: 600 });
  await until(() => inFolder(downloads).includes('aside.txt'));
  await panel.press('Allow');
  assert.equal(bytesOf(await capture), 'posted');
  assert.ok(inFolder(downloads).includes('aside.txt'));
  await panel.shut();
});

test('a screenshot is stored once, as a file of its site', async () => {
  await show('<h1>Picture</h1>');
  const { fields, image } = await client.ok('page_screenshot', { save: true });
  assert.deepEqual([dirname(fields.savedTo), readFileSync(fields.savedTo, 'base64')], [store, image.data]);
  const { body } = await client.ok('page_listFiles', { find: 'screenshot' });
  assert.match(body, new RegExp(`^${fields.fileId} .* photographed from 127.0.0.1 .*\n$`));
});

test('200 MB arrive whole while the host stays small and other calls answer', async (t) => {
  await show('Signed in');
  let isDone = false;
  const capture = client.ok(CAPTURE, { url: site.file('large.bin', () => megabytes(200)) }).finally(() => {
    isDone = true;
  });
  let answered = 0;
  while (!isDone) answered += (await client.ok('page_listFiles')) && !isDone ? 1 : 0;
  const { fields } = await capture;
  assert.deepEqual([fields.sha256, statSync(fields.savedTo).size], [hashOf(megabytes(200)), 200 << 20]);
  t.diagnostic(`host peak ${browser.memory().peak.toFixed(1)} MB; ${answered} calls answered meanwhile`);
  assert.ok(answered > 3 && browser.memory().peak < 50);
});
