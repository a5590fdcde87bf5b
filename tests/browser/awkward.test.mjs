// Acting on pages that make it hard.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { test } from 'node:test';
import { setUp, until } from './support/index.mjs';
import { stage } from './support/stage.mjs';

const { browser, site, client } = await setUp();
const show = stage({ browser, site, client });
const click = (target) => client.ok('page_clickElement', { target });
const DONE = `onclick="this.textContent = 'Done'"`;

test('a click gets past sticky bars, smooth scrolling, scroll boxes, wrapped lines and zoom', async (t) => {
  const page = await show(
    t,
    `<style>html, div { scroll-behavior: smooth }</style><header style="position:fixed;inset:0 0 auto;height:120px;background:#eee">Bar</header>
    <div style="height:2000px"></div><button ${DONE}>Below</button>
    <div style="height:80px;width:200px;overflow:auto"><div style="padding:900px"><button ${DONE}>Boxed</button></div></div>
    <p style="width:12ch;font-family:monospace;line-height:3">aaaaaaaa <a href="#" ${DONE}>bb cc</a> dddddd</p>
    <svg width="40" height="40"><circle role="button" aria-label="Dot" cx="20" cy="20" r="9" onclick="out.textContent = 'Done'"/></svg><p id="out"></p><div style="height:2000px"></div>`,
  );
  await browser.inWorker(
    `chrome.tabs.setZoomSettings(${page.tabId}, { scope: 'per-tab' }).then(() => chrome.tabs.setZoom(${page.tabId}, 1.5))`,
  );
  for (const target of ['Below', 'Boxed', 'Dot', 'bb cc']) assert.match((await click(target)).body, /Done/, target);
});

test('a button that the page replaces as the pointer comes is found again, by name or by ref, and pressed once', async (t) => {
  const page = await show(
    t,
    `<div id="box"><button onmouseover="box.innerHTML = '<button onclick=count++>Save</button>'">Save</button></div><script>count = 0; first = box.innerHTML</script>`,
  );
  await click('Save');
  await client.ok('page_clickElement', { x: 500, y: 500 });
  await page.evaluate('box.innerHTML = first');
  await click(/e\d+/.exec((await client.ok('page_getPageInfo')).body)[0]);
  assert.equal(await page.evaluate('count'), 2);
});

test("a page's own listeners cannot hide a click or a key from the receipt", async (t) => {
  const page = await show(
    t,
    `<button>Go</button><input aria-label="Name"><script>seen = [];
    for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'keydown']) addEventListener(type, (e) => (seen.push(type), e.stopImmediatePropagation()), true)</script>`,
  );
  await click('Go');
  await client.ok('page_pressKey', { key: 'Escape', target: 'Name' });
  assert.deepEqual(await page.evaluate('seen.filter((type) => /click|key/.test(type))'), ['click', 'keydown']);
});

test("a click opens no file chooser on the person's screen, and says what to use", async (t) => {
  await show(t, '<input type="file" id="file" hidden><button onclick="file.click()">Browse</button>');
  assert.match((await click('Browse')).fields.hint, /page_attachFile/);
});

test('nor does a click in a run, straight after one that led to another site', async (t) => {
  const html = '<input type="file" id="file" hidden><button onclick="file.click()">Browse</button>';
  await show(t, `<a href="${site.page(html, { at: site.otherOrigin })}">Upload</a>`);
  const steps = ['Upload', 'Browse'].map((target) => ({ tool: 'clickElement', args: { target } }));
  assert.match((await client.ok('page_runSteps', { steps })).text, /page_attachFile/);
});

test("a receipt has a checkbox's new state, and what a disclosure shows", async (t) => {
  await show(t, '<label><input type="checkbox">Gift</label><details><summary>More</summary>Fine print</details>');
  assert.match((await click('Gift')).body, /checkbox "Gift" checked/);
  assert.match((await click('More')).body, /Fine print/);
});

test('a modal dialog covers the page behind it, and its own buttons work', async (t) => {
  await show(
    t,
    '<button onclick="box.showModal()">Open</button><dialog id="box">Sure? <button onclick="box.close(); out.textContent = \'Closed\'">Close</button></dialog><p id="out"></p>',
  );
  const ref = /e\d+/.exec((await client.ok('page_getPageInfo')).body)[0];
  assert.match((await click(ref)).body, /button "Close"/);
  assert.match((await client.fails('TARGET_COVERED', 'page_clickElement', { target: ref })).body, /button "Close"/);
  assert.match((await click('Close')).body, /Closed/);
});

test('a popup that closes itself, and a link that leads nowhere, are told as such', async (t) => {
  const page = await show(
    t,
    `<button onclick="window.open('${site.page('<button onclick="window.close()">Finish</button>')}', '', 'popup')">Sign in</button><a href="http://gone.invalid/">Gone</a>`,
  );
  const { newTabId: tabId } = (await click('Sign in')).fields;
  assert.equal((await client.ok('page_clickElement', { target: 'Finish', tabId })).fields.closed, true);
  const { fields } = await client.ok('page_clickElement', { target: 'Gone', tabId: page.tabId });
  assert.match(fields.loadFailed, /NAME_NOT_RESOLVED/);
});

test('a click that is cancelled while the page is frozen does not land when it thaws', async (t) => {
  const held = [];
  site.routes['/hold'] = (_, response) => held.push(response);
  const page = await show(
    t,
    `<button onclick="count++">Pay</button><button>Other</button><script>count = 0;
    function freeze() { const request = new XMLHttpRequest(); request.open('GET', '/hold', false); request.send() }</script>`,
  );
  await click('Other');
  await page.evaluate('setTimeout(freeze)');
  await until(() => held.length);
  const hasty = await browser.client({ env: { BROWSENTIC_CALL_MS: '1000' } });
  assert.ok((await hasty.call('page_clickElement', { target: 'Pay', tabId: page.tabId })).code);
  held[0].end();
  await click('Other');
  assert.equal(await page.evaluate('count'), 0);
});

test('the debugger lets go of an idle tab, and a dialog that opens then is left to the person', async (t) => {
  const page = await show(t, '<button>Go</button>');
  await click('Go');
  const isAttached = `chrome.debugger.sendCommand({ tabId: ${page.tabId} }, 'Page.getFrameTree').then(() => true, () => false)`;
  assert.equal(await browser.inWorker(isAttached), true);
  await until(async () => !(await browser.inWorker(isAttached)), 'the debugger detaches');
  await page.send('Page.enable');
  await Promise.all([once(page.events, 'Page.javascriptDialogOpening'), page.evaluate('setTimeout(alert)')]);
  assert.match(
    (await client.fails('DIALOG_OPEN', 'page_clickElement', { target: 'Go' })).text,
    /Ask the person.*page_navigate/,
  );
  await client.ok('page_navigate', { url: site.page('<button>Again</button>') });
  await click('Again');
});
