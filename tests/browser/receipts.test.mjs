// A receipt says what a person sees that they did not see before.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { html, setUp } from './support/index.mjs';
import { stage } from './support/stage.mjs';

const framed = (body) => html(`<p>Welcome, Ada</p><a href="/first">First</a> | <a href="/second">Second</a>${body}`);
const voucherForm = (action) =>
  `<form method="post" action="${action}"><input aria-label="Voucher"><button>Redeem</button></form>`;
const { browser, site, client } = await setUp({
  config: '[rules]\nform-submission = "allow"\n',
  routes: {
    '/expired': html(`<p class="message error">That voucher has expired.</p>${voucherForm('/redeemed')}`),
    '/redeemed': html(
      `<p>Redeemed.</p><b class="error">*</b><p class="error" hidden>It has expired.</p>${voucherForm('/')}`,
    ),
    '/first': framed('<p>One</p>'),
    '/second': framed('<p>Two</p>'),
    '/late': html(
      `<div id="app"></div><script>setTimeout(() => { app.innerHTML = '<button>Start</button>' + '<p>A line of text.'.repeat(2000) }, 300)</script>`,
    ),
    '/chunk.js': (_, response) => setTimeout(() => response.end('view.innerHTML = "<h1>Ledger</h1>"'), 300),
  },
});
const show = stage({ browser, site, client });
const bare = ({ body }) => body?.replace(/\be\d+\b/g, 'e');
const click = async (target) => bare(await client.ok('page_clickElement', { target }));
const NOTHING = '[nothing changed in the text or the controls]';

/** An application that draws itself anew at each click. `rows` decides whether the page counts as long. */
const redrawn = (rows) => `<div id="app"></div><script>
  let books = Array.from({ length: ${rows} }, (_, n) => ({ title: 'Book ' + (n + 1), state: 'On shelf' })), asking;
  const draw = () => app.innerHTML = '<h1>Library</h1><button>Refresh</button><button>Reverse</button><table>' +
    books.map(({ title, state }, n) => '<tr><td>' + title + '<td>' + state + '<td><button value=' + n + '>Lend ' + (n + 1) + '</button>').join('') + '</table>' +
    (asking ? '<div style="position:fixed;inset:30%;background:#fff"><p>Lend ' + asking.title + ' to whom?</p><button>Grace</button> <button>Nobody</button></div>' : '');
  app.onclick = ({ target }) => {
    if (target.textContent === 'Grace') asking.state = 'With Grace';
    if (target.textContent === 'Reverse') books.reverse();
    asking = books[target.value];
    draw();
  };
  draw();
</script>`;

test('an application that redraws itself gives only what is new', async (t) => {
  await show(t, redrawn(60));
  assert.equal(await click('Lend 2'), 'Lend Book 2 to whom?\ne button "Grace"\ne button "Nobody"');
  assert.equal(await click('Grace'), 'With Grace [in "Book 2"]\n[gone: "Lend Book 2 to whom?", button "Grace"]');
  assert.equal(await click('Refresh'), NOTHING);
});

test('so does one that is too long to be read twice', async (t) => {
  await show(t, redrawn(2000));
  assert.equal(await click('Lend 2'), 'Lend Book 2 to whom?\ne button "Grace"\ne button "Nobody"');
});

test('messages and dialogs come first, and what is left out is counted', async (t) => {
  await show(
    t,
    `<button onclick="list.innerHTML = Array.from({ length: 400 }, (_, n) => '<li>Parcel ' + n).join(''); ask.show(); note.textContent = 'Two failed'">Import</button>
     <ul id="list"></ul><dialog id="ask" aria-label="Imported"><h2>Imported</h2><button onclick="ask.close()">Close</button></dialog><p id="note" role="status"></p>`,
  );
  const body = await click('Import');
  assert.match(body, /^Two failed\ne dialog "Imported"\ne button "Close"\nParcel 0\n/);
  const shown = body.match(/Parcel/g).length;
  assert.ok(body.length <= 1500 && body.endsWith(`[… ${400 - shown} more new lines: read the page for them]`), body);
  assert.equal(await click('Close'), '[gone: dialog "Imported"]');
});

test('an error names its field, and a label is not said twice', async (t) => {
  await show(
    t,
    `<div><label>Email <input></label><p id="fault" style="color:#c00"></p></div><div id="more"></div>
     <button onclick="fault.textContent = 'Required'; more.innerHTML = '<label for=vat>VAT number:</label><br><input id=vat>'">Check</button>`,
  );
  assert.equal(await click('Check'), 'Required [at "Email"]\ne textbox "VAT number:"');
});

test('a sentence keeps the words of its link', async (t) => {
  const notice = `<div style=display:flex;gap:4px>The note is in <a href=#old>Old notes</a> from now on.</div>`;
  const page = await show(t, `<button onclick="out.innerHTML = '${notice}'">File</button><div id="out"></div>`);
  const { body } = await client.ok('page_clickElement', { target: 'File' });
  await click(/^The note is in Old notes from now on\. \[link (e\d+)\]$/.exec(body)[1]);
  assert.equal(await page.evaluate('location.hash'), '#old');
});

test('a drawer that slides in is new, and a page that stops being inert is not', async (t) => {
  await show(
    t,
    `<main id="page"><button onclick="drawer.style.left = 0; page.inert = true">Filters</button><a href="/">Home</a></main>
     <div id="drawer" style="position:fixed;top:99px;left:-300px;width:200px;transition:left .1s"><button onclick="drawer.remove(); page.inert = false">Apply</button></div>`,
  );
  assert.equal(await click('Filters'), 'e button "Apply"');
  assert.equal(await click('Apply'), '[gone: button "Apply"]');
});

test('a new order is a change, and hidden text that goes is never told', async (t) => {
  await show(
    t,
    `<button onclick="list.append(...[...list.children].reverse()); aside.remove()">Sort</button>
     <ul id="list"><li>Ash<li>Box<li>Elm<li>Fir<li>Oak</ul><p id="aside" style="opacity:0">Unseen words</p>`,
  );
  assert.equal(await click('Sort'), '[in a new order: "Oak", "Fir", "Elm", "Box", "Ash", …]');
});

test('content that comes after a spinner, a script or a blank view is waited for', async (t) => {
  const later = (name) => `setTimeout(() => { view.innerHTML = '<h1>${name}</h1>' }, 300)`;
  await show(
    t,
    `<style>@keyframes turn { to { rotate: 1turn } } i { display: block; width: 20px; height: 20px; animation: turn 1s infinite }</style>
     <button onclick="view.innerHTML = '<i></i>'; ${later('Totals')}">Spin</button>
     <button onclick="document.head.append(Object.assign(document.createElement('script'), { src: '/chunk.js' }))">Load</button>
     <button onclick="history.pushState(0, '', '#plan'); view.innerHTML = ''; ${later('Plan')}">Route</button>
     <button onclick="view.ariaBusy = true">Stall</button><div id="view"></div>`,
  );
  for (const [target, title] of Object.entries({ Spin: 'Totals', Load: 'Ledger', Route: 'Plan' }))
    assert.equal(await click(target), `e heading "${title}" level=1`);
  const { fields, body } = await client.ok('page_clickElement', { target: 'Stall' });
  assert.deepEqual([fields.loading, body], [true, undefined]);
});

test('a change of hash has a receipt, by a link or by page_navigate', async (t) => {
  const page = await show(
    t,
    `<a href="#terms">See terms</a><p id="view"></p><div style="height:2000px"></div><h2 id="terms">Terms</h2><p>Pay in 30 days.</p>
     <script>onhashchange = () => { view.textContent = location.hash.startsWith('#/') ? 'View ' + location.hash.slice(2) : '' }</script>`,
  );
  assert.equal(await click('See terms'), '[scrolled to]\ne heading "Terms" level=2\nPay in 30 days.');
  const url = (await page.evaluate('location.href')).replace('#terms', '#/sent');
  assert.equal((await client.ok('page_navigate', { url })).body, 'View sent');
  assert.match((await client.ok('page_navigate', { action: 'back' })).body, /\[gone: "View sent"\]/);
});

test('the next page of a site is told without what the last one had', async (t) => {
  await show(t, '');
  await client.ok('page_navigate', { url: `${site.origin}/first` });
  assert.equal(await click('Second'), 'Two\n[the rest is as on the page before]');
});

test('what an action in a frame changes around it is told, and silence about frames is not a claim', async (t) => {
  const inner = site.page(`<button onclick="parent.out.textContent = 'Chosen'">Choose</button>`);
  await show(t, `<button>Idle</button><p id="out"></p><iframe src="${inner}"></iframe>`);
  assert.equal(await click('Choose'), 'Chosen');
  assert.equal(await click('Idle'), '[nothing changed in the text or the controls, outside of frames]');
});

test('look gives the first group of the new page, once it has drawn, and its cursor reads on', async () => {
  const url = `${site.origin}/late`;
  const opened = await client.ok('page_openTab', { url, look: 'outline' });
  assert.deepEqual([bare(opened), opened.fields.status], ['e button "Start"', 200]);
  const first = await client.ok('page_navigate', { url, look: 'text' });
  const rest = await client.ok('page_extractText', { cursor: first.fields.cursor });
  assert.equal(first.body + rest.body, await client.whole('page_extractText'));
  await client.ok('page_closeTab');
});

test('save stores the whole text, and replies with its start', async (t) => {
  await show(t, '<p>Zoë wrote 日本語.'.repeat(5000));
  const { fields, body } = await client.ok('page_extractText', { save: true });
  const whole = await client.whole('page_extractText');
  assert.equal(readFileSync(fields.savedTo, 'utf8'), whole);
  assert.equal(body + (await client.whole('page_extractText', { cursor: fields.cursor })), whole);
  assert.equal(await client.whole('page_extractText', { fileId: fields.fileId }), whole);
  await client.fails('INVALID_INPUT', 'page_extractText', { save: true, cursor: fields.cursor });
});

test('a render that takes several tasks or frames is waited for', async (t) => {
  await show(
    t,
    `<button onclick="slices(8)">Sliced</button><button onclick="framed()">Framed</button><p id="view"></p><script>
      function slices(left) {
        for (const end = performance.now() + 3; performance.now() < end; );
        if (left === 0) return view.append('Drawn in slices');
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => slices(left - 1);
        port2.postMessage(0);
      }
      function framed() {
        view.className = 'entering';
        requestAnimationFrame(() => requestAnimationFrame(() => view.after('Drawn two frames later')));
      }</script>`,
  );
  assert.equal(await click('Sliced'), 'Drawn in slices');
  assert.equal(await click('Framed'), 'Drawn two frames later');
});

test('what changes with no mutation is told, after an action that changed nothing', async (t) => {
  await show(
    t,
    `<style>.note { display: none } #focus:focus ~ #focused { display: block }</style>
     <button>Idle</button><button id="focus">Focus</button><p id="focused" class="note">By focus</p>
     <button onclick="document.styleSheets[0].insertRule('#ruled { display: block }')">Rule</button><p id="ruled" class="note">By a rule</p>
     <button onclick="sum.value = 12">Value</button><input id="sum" aria-label="Sum">
     <button onclick="box.checked = true">Tick</button><input id="box" type="checkbox" aria-label="Paid">
     <button onclick="host.attachShadow({ mode: 'closed' }).append('In a new root')">Attach</button><div id="host"></div>`,
  );
  const expected = {
    Rule: 'By a rule',
    Value: 'e textbox "Sum" value="12"',
    Tick: 'e checkbox "Paid" checked',
    Attach: 'In a new root',
    Focus: 'By focus',
  };
  for (const [target, body] of Object.entries(expected)) {
    assert.equal(await click('Idle'), NOTHING);
    assert.equal(await click(target), body);
  }
});

test('what changed between two actions, or before a button was ready, is not put down to the click', async (t) => {
  const page = await show(
    t,
    `<button id="idle">Idle</button><input id="sum" aria-label="Sum"><p id="late" hidden>Late</p>`,
  );
  for (const change of ['', 'sum.value = 5', 'late.hidden = false']) {
    await page.evaluate(change);
    assert.equal(await click('Idle'), NOTHING);
  }
  await page.evaluate('idle.disabled = true; setTimeout(() => { idle.disabled = false; late.remove() }, 300)');
  assert.equal(await click('Idle'), NOTHING);
});

test('a control is told from its namesakes once, however often it changes', async (t) => {
  const row = (name) => `<tr><td>${name}<td><input type="checkbox" aria-label="Paid">`;
  await show(
    t,
    `<button onclick="for (const box of document.querySelectorAll('input')) box.checked = !box.checked">Flip</button>
     <table>${row('March')}${row('April')}</table>`,
  );
  for (const state of [' checked', '', ' checked'])
    assert.equal(await click('Flip'), `e checkbox "Paid"${state} in "March"\ne checkbox "Paid"${state} in "April"`);
});

test('a form that the server sends back with an error is `rejected`, and one that it sends back without is not', async (t) => {
  await show(t, voucherForm('/expired'));
  const redeem = async () => (await client.ok('page_clickElement', { target: 'Redeem' })).fields.rejected;
  assert.deepEqual([await redeem(), await redeem()], [true, undefined]);
});

test('the next blank form, or a banner beside a sign-out button, is no rejection', async (t) => {
  const marked = (value) =>
    site.page(`<form method=post><input aria-label=Code aria-invalid=true value="${value}"></form>`);
  const redirect = (location) => {
    const path = `/to${new URL(location).pathname}`;
    site.routes[path] = (_, response) => response.writeHead(303, { location }).end();
    return path;
  };
  const banner =
    '<p class="alert-danger">Your trial ends soon.</p><form method=post action=/out><button>Sign out</button></form>';
  for (const [action, rejected] of [
    [redirect(marked('')), undefined],
    [redirect(marked('SPRING')), true],
    [site.page(`Redeemed. ${banner}`), undefined],
    [site.page('<p class=error>The card was declined.</p><form method=post><button>Pay</button></form>'), true],
  ]) {
    await show(t, voucherForm(action));
    assert.equal((await client.ok('page_clickElement', { target: 'Redeem' })).fields.rejected, rejected, action);
  }
});
