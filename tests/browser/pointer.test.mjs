import assert from 'node:assert/strict';
import { test } from 'node:test';
import { html, setUp, until } from './support/index.mjs';
import { stage } from './support/stage.mjs';

const { browser, site, client } = await setUp({
  routes: {
    '/next': html('<h1>Next page</h1><a href="/">Home</a>', 'Next'),
    '/slow-answer': (_, response) => setTimeout(() => response.end('42 in stock'), 300),
  },
});

const show = stage({ browser, site, client });
const click = (target, more) => client.ok('page_clickElement', { target, ...more });
const COUNTS = '<script>clicks = []; onclick = (e) => clicks.push([e.target.textContent, e.isTrusted])</script>';

test('a button far down is scrolled to and gets one trusted click', async (t) => {
  const page = await show(t, `<div style="height:3000px"></div><button>Deep</button>${COUNTS}`);
  const { fields } = await click('Deep');
  assert.deepEqual(await page.evaluate('clicks'), [['Deep', true]]);
  assert.deepEqual(fields, { tabId: page.tabId });
});

test('a cover is named with a ref, and neither it nor the button is clicked', async (t) => {
  const banner =
    '<div style="position:fixed;inset:0;background:#eee">We use cookies <button onclick="this.parentNode.remove()">Accept</button></div>';
  const page = await show(t, `<button>Buy</button>${banner}${COUNTS}`);
  const { body } = await client.fails('TARGET_COVERED', 'page_clickElement', { target: 'Buy' });
  assert.deepEqual(await page.evaluate('clicks'), []);
  await click(/(e\d+) button "Accept"/.exec(body)[1]);
  await click('Buy');
  assert.deepEqual(await page.evaluate('clicks.map(([name]) => name)'), ['Accept', 'Buy']);
});

test('a cover that the pointer itself raises takes no click either', async (t) => {
  const raise = `onmouseover="document.getElementById('ad').hidden = false"`;
  const page = await show(
    t,
    `<button ${raise}>Buy</button><div id="ad" hidden style="position:fixed;inset:0;background:#eee">Ad</div>${COUNTS}`,
  );
  await client.fails('TARGET_COVERED', 'page_clickElement', { target: 'Buy' });
  assert.deepEqual(await page.evaluate('clicks'), []);
});

test('an action waits for a button to be there, enabled and still', async (t) => {
  const page = await show(
    t,
    `<button onclick="setTimeout(() => { late.hidden = false; late.animate({ translate: ['0', '400px'] }, { duration: 400, fill: 'forwards' }).onfinish = () => { late.disabled = false } }, 200)">Start</button>
     <button id="late" hidden disabled>Go on</button><button disabled>Never</button>${COUNTS}`,
  );
  await click('Start');
  await click('Go on');
  assert.match((await client.fails('ACTION_FAILED', 'page_clickElement', { target: 'Never' })).text, /disabled/);
  assert.deepEqual(await page.evaluate('clicks.map(([name]) => name)'), ['Start', 'Go on']);
});

test('an action needs the whole name, and one match', async (t) => {
  const page = await show(t, `<button>Delete account</button><button>Edit</button><button>Edit</button>${COUNTS}`);
  assert.match(
    (await client.fails('TARGET_NOT_FOUND', 'page_clickElement', { target: 'Delete' })).body,
    /^e\d+ button "Delete account"/,
  );
  assert.equal(
    (await client.fails('AMBIGUOUS_TARGET', 'page_clickElement', { target: 'Edit' })).body.split('\n').length,
    2,
  );
  assert.deepEqual(await page.evaluate('clicks'), []);
});

test('a receipt gives the text and controls that appeared, also after a request', async (t) => {
  await show(
    t,
    `<p>Unchanged words</p><button aria-expanded="false" onclick="menu.hidden = false; this.ariaExpanded = true">Menu</button><div id="menu" hidden><a href="/next">Settings</a></div>
     <button onclick="fetch('/slow-answer').then((r) => r.text()).then((text) => { out.textContent = text })">Check</button><p id="out"></p>`,
  );
  assert.match((await click('Menu')).body, /^e\d+ button "Menu" expanded\ne\d+ link "Settings"[^\n]*$/);
  assert.equal((await click('Check')).body, '42 in stock');
});

test('a receipt stays short when thousands of rows appear', async (t) => {
  await show(
    t,
    `<button onclick="list.innerHTML = '<li>A row <button>Edit</button>'.repeat(5000)">Load</button><ul id="list"></ul>`,
  );
  const { body } = await click('Load');
  assert.ok(body.includes('button "Edit"') && body.length <= 1500, body);
});

test('a receipt gives a navigation with the start of the new page, and a move within the page', async (t) => {
  await show(t, `<button onclick="history.pushState(0, '', '/inbox')">Inbox</button><a href="/next">Onward</a>`);
  assert.equal((await click('Inbox')).fields.url, `${site.origin}/inbox`);
  const { fields, body } = await click('Onward');
  assert.equal(fields.url, `${site.origin}/next`);
  assert.match(body, /Next page.*\ne\d+ link "Home"/);
});

test('a new tab is reported, usable, and leaves the person where they were', async (t) => {
  const page = await show(
    t,
    `<a href="/next" target="_blank">Blank</a><button onclick="window.open('/next')">Open</button><a href="/next">Plain</a>`,
  );
  for (const args of [{ target: 'Blank' }, { target: 'Open' }, { target: 'Plain', modifiers: ['Control'] }]) {
    const { newTabId: tabId } = (await client.ok('page_clickElement', { ...args, tabId: page.tabId })).fields;
    const { body, fields } = await client.ok('page_extractText', { tabId });
    assert.match(body, /Next page/);
    assert.equal(fields.activeTabId, page.tabId);
    await client.ok('page_closeTab', { tabId });
  }
});

for (const [when, code] of [
  ['at once', 'ask()'],
  ['on a zero timer', 'setTimeout(ask)'],
]) {
  test(`a confirm that opens ${when} is reported and answered, and stalls no other tab`, async (t) => {
    const other = await show(t, '<p>Another tab</p>');
    await show(
      t,
      `<button onclick="${code}">Remove</button><p id="out"></p><script>const ask = () => { out.textContent = confirm('Really?') ? 'Removed' : 'Kept' }</script>`,
    );
    const { fields, body } = await click('Remove');
    assert.deepEqual([fields.dialog, body], ['confirm', 'Really?']);
    await client.fails('DIALOG_OPEN', 'page_extractText');
    assert.equal((await client.ok('page_extractText', { tabId: other.tabId })).body.trim(), 'Another tab');
    assert.equal((await client.ok('page_handleDialog', { accept: true, tabId: fields.tabId })).body, 'Removed');
    await client.fails('ACTION_FAILED', 'page_handleDialog', { accept: true });
  });
}

test('a prompt takes text, and a page that asks before it is left can be kept or left', async (t) => {
  await show(
    t,
    `<button onclick="this.textContent = prompt('Name?')">Rename</button><a href="/next">Leave</a><script>onbeforeunload = (e) => e.preventDefault()</script>`,
  );
  await click('Rename');
  assert.match((await client.ok('page_handleDialog', { accept: true, text: 'Zoë' })).body, /Zoë/);
  assert.equal((await click('Leave')).fields.dialog, 'beforeunload');
  assert.equal((await client.ok('page_handleDialog', { accept: false })).fields.url, undefined);
  await click('Leave');
  assert.equal((await client.ok('page_handleDialog', { accept: true })).fields.url, `${site.origin}/next`);
});

test('buttons, double clicks, modifiers and points reach the page as given', async (t) => {
  const log = 'seen.push([event.type, event.button, event.shiftKey]); event.preventDefault()';
  const page = await show(
    t,
    `<button style="position:fixed;left:0;top:0;width:99px;height:99px" ondblclick="${log}" oncontextmenu="${log}" onclick="event.shiftKey && seen.push([event.x, event.y])">Pad</button><script>seen = []</script>`,
  );
  await click('Pad', { clickCount: 2 });
  await click('Pad', { button: 'right' });
  await client.ok('page_clickElement', { x: 20, y: 30, modifiers: ['shift'] });
  assert.deepEqual(await page.evaluate('seen'), [
    ['dblclick', 0, false],
    ['contextmenu', 2, false],
    [20, 30],
  ]);
  await client.fails('INVALID_INPUT', 'page_clickElement', { x: 9000, y: 30 });
  await client.fails('INVALID_INPUT', 'page_clickElement', { x: 20 });
  await client.fails('INVALID_INPUT', 'page_clickElement', { target: 'Pad', modifiers: ['Hyper'] });
});

test('a click reaches a closed shadow root and nested frames, far down', async (t) => {
  const counter = (name) =>
    `<div style="height:900px"></div><button onclick="this.textContent = '${name} done'">${name}</button>`;
  const inner = site.page(counter('Inner'));
  const outer = site.page(`<div style="height:900px"></div><iframe src="${inner}"></iframe>`, { at: site.otherOrigin });
  await show(
    t,
    `<div id="host"></div><iframe src="${outer}" height="300"></iframe><script>host.attachShadow({ mode: 'closed' }).innerHTML = ${JSON.stringify(counter('Shadow'))}</script>`,
  );
  assert.match((await click('Inner')).body, /Inner done/);
  assert.match((await click('Shadow')).body, /Shadow done/);
});

test('hovering opens a menu that only a style shows', async (t) => {
  await show(
    t,
    '<style>ul { display: none } nav:hover ul { display: block }</style><nav><button>Products</button><ul><li><a href="/next">Kettles</a></ul></nav>',
  );
  assert.match((await client.ok('page_hoverElement', { target: 'Products' })).body, /link "Kettles"/);
  assert.equal((await click('Kettles')).fields.url, `${site.origin}/next`);
});

test('dragging works with native drag and drop, and with pointer events', async (t) => {
  const page = await show(
    t,
    `<p draggable="true" ondragstart="event.dataTransfer.setData('text', 'Card')">Card</p>
     <p style="height:80px" ondragover="event.preventDefault()" ondrop="this.textContent = 'Got ' + event.dataTransfer.getData('text')">Done</p>
     <input type="range" aria-label="Volume" id="volume" style="width:200px">`,
  );
  assert.match((await client.ok('page_dragElement', { from: 'Card', to: 'Done' })).body, /Got Card/);
  await client.ok('page_dragElement', { from: 'Volume', dx: 300 });
  assert.equal(await page.evaluate('volume.value'), '100');
  await client.fails('INVALID_INPUT', 'page_dragElement', { from: 'Volume' });
});

test('scrolling says where it is and what a feed added, in the page or in a box', async (t) => {
  const page = await show(
    t,
    `<div id="box" role="region" aria-label="Log" style="height:100px;overflow:auto"><p style="height:500px">Lines</p></div><div style="height:3000px"></div><p id="end">End</p>
     <script>new IntersectionObserver(([{ isIntersecting }], watch) => isIntersecting && (end.after('More posts'), watch.disconnect())).observe(end)</script>`,
  );
  const inBox = await client.ok('page_scrollTo', { target: 'region "Log"', direction: 'bottom' });
  assert.deepEqual([inBox.fields.moreBelow, await page.evaluate('[scrollY, box.scrollTop > 300]')], [false, [0, true]]);
  assert.equal((await client.ok('page_scrollTo', { direction: 'down' })).fields.moreBelow, true);
  assert.match((await client.ok('page_scrollTo', { direction: 'bottom' })).body, /More posts/);
  assert.equal((await client.ok('page_scrollTo', { direction: 'top' })).fields.y, 0);
});

test('a click that is cancelled while it waits never lands', async (t) => {
  const page = await show(t, `<button id="pay" disabled>Pay</button><button>Other</button>${COUNTS}`);
  const cancel = new AbortController();
  const paying = client
    .call('page_clickElement', { target: 'Pay' }, { signal: cancel.signal })
    .catch(() => 'cancelled');
  const attached = `chrome.debugger.sendCommand({ tabId: ${page.tabId} }, 'Page.getFrameTree').then(() => true, () => false)`;
  await until(() => browser.inWorker(attached), 'the click is under way');
  cancel.abort();
  assert.equal(await paying, 'cancelled');
  await client.ok('page_listTabs');
  await page.evaluate('pay.disabled = false');
  await click('Other');
  assert.deepEqual(await page.evaluate('clicks'), [['Other', true]]);
});
