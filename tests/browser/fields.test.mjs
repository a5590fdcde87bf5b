import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setUp } from './support/index.mjs';
import { stage } from './support/stage.mjs';

const rule = (decision) => `[rules]\nform-submission = "${decision}"\n`;
const { browser, site, client } = await setUp({ config: rule('allow') });
const show = stage({ browser, site, client });
const fill = (target, value, more) => client.ok('page_fillInput', { target, value, ...more });
const refuses = (code, target, value) => client.fails(code, 'page_fillInput', { target, value });

test('text in any script replaces or extends a value, with trusted events and one change', async (t) => {
  const page = await show(
    t,
    `<label>Name <input id="field" value="old"></label><label>Note <textarea id="note"></textarea></label>
    <script>seen = []; for (const type of ['input', 'change', 'blur']) field.addEventListener(type, (e) => seen.push(type + e.isTrusted))</script>`,
  );
  assert.match((await fill('Name', 'Zoë 北京 👩‍👩‍👧')).body, /^e\d+ textbox "Name".*Zoë 北京 👩‍👩‍👧/);
  assert.deepEqual(await page.evaluate('seen'), ['inputtrue', 'changetrue']);
  await fill('Name', ' שלום', { clear: false });
  await fill('Note', 'one\ntwo');
  assert.deepEqual(await page.evaluate('[field.value, note.value]'), ['Zoë 北京 👩‍👩‍👧 שלום', 'one\ntwo']);
  await fill('Name', '');
  assert.equal(await page.evaluate('field.value'), '');
});

test('a field that reformats, listens to keys alone, or refuses, is read back as it is', async (t) => {
  const page = await show(
    t,
    `<input aria-label="Phone" oninput="this.value = this.value.replace(/\\D/g, '').replace(/(\\d{3})(\\d+)/, '($1) $2')">
    <input aria-label="Code" id="code" onbeforeinput="return false" onkeydown="if (event.key.length === 1) this.value += event.key">
    <input aria-label="Stuck" value="x" oninput="setTimeout(() => { this.value = 'x' })">`,
  );
  const { fields, body } = await fill('Phone', '5551234');
  assert.ok(fields.reformatted && body.includes('(555) 1234'), body);
  await fill('Code', 'AB-1');
  assert.equal(await page.evaluate('code.value'), 'AB-1');
  await refuses('ACTION_FAILED', 'Stuck', 'y');
});

const CONTROLS = `<form id="form" method="post" action="/order">
  <label>Gift <input type="checkbox" name="gift"></label>
  <input type="checkbox" name="news" id="news" checked style="display:none"><label for="news">Newsletter</label>
  <fieldset><legend>Size</legend><label><input type="radio" name="size" value="s">Small</label><label><input type="radio" name="size" value="l">Large</label></fieldset>
  <label>Day <input type="date" name="day"></label><label>Level <input type="range" name="level" max="10"></label>
  <label>Count <input type="number" name="count"></label><label>Secret <input type="password" name="secret"></label>
  <label>Country <select name="country"><option value="">Choose<option value="de">Germany<option value="jp">Japan<option disabled>Mars</select></label>
  <label>Extras <select name="extras" multiple><option>Card<option>Ribbon<option>Box</select></label>
  <label>Fixed <input readonly value="1"></label><label>Off <input disabled></label><button>Order</button></form>`;

test('one call fills every kind of control and submits, and shows no secret', async (t) => {
  await show(t, CONTROLS);
  const values = {
    Gift: 'true',
    Newsletter: 'false',
    Size: 'Large',
    Day: '2026-01-31',
    Level: '7',
    Count: '3',
    Secret: 'hunter2',
    Country: 'japan',
  };
  const fields = Object.entries(values).map(([target, value]) => ({ target, value }));
  const filled = await client.ok('page_fillForm', { fields });
  assert.ok(/Japan/.test(filled.body) && !filled.text.includes('hunter2'), filled.text);
  await client.ok('page_selectOption', { target: 'Extras', values: ['Card', 'Box'] });
  const sent = await client.ok('page_fillForm', { fields: fields.slice(0, 1), submit: 'Order' });
  assert.equal(sent.fields.url, `${site.origin}/order`);
  assert.equal(
    site.posts.pop().body,
    'gift=on&size=l&day=2026-01-31&level=7&count=3&secret=hunter2&country=jp&extras=Card&extras=Box',
  );
});

test('a value that a control cannot take is refused with what it can', async (t) => {
  await show(t, CONTROLS);
  assert.match((await refuses('INVALID_INPUT', 'Gift', 'maybe')).text, /"true" or "false"/);
  assert.match((await refuses('INVALID_INPUT', 'Day', '31/01/2026')).text, /2026-01-31/);
  assert.match((await refuses('INVALID_INPUT', 'Level', '11')).text, /0 to 10/);
  assert.equal((await refuses('INVALID_INPUT', 'Country', 'France')).body, 'Choose\nGermany\nJapan');
  assert.match((await refuses('ACTION_FAILED', 'Country', 'Mars')).text, /disabled/);
  assert.match((await refuses('ACTION_FAILED', 'Fixed', '2')).text, /read-only/);
  await refuses('INVALID_INPUT', 'Count', 'three');
  await refuses('INVALID_INPUT', 'Order', 'x');
  await client.fails('ACTION_FAILED', 'page_typeText', { target: 'Fixed', text: '2' });
  const fields = [
    { target: 'Count', value: '1' },
    { target: 'Off', value: '2' },
    { target: 'Gift', value: 'true' },
  ];
  const { text } = await client.fails('ACTION_FAILED', 'page_fillForm', { fields, submit: 'Order' });
  assert.match(text, /field 2 of 3 \(field 1 was filled\).*disabled/);
  assert.deepEqual(site.posts, []);
});

test('an ARIA select is opened and chosen from, and an ARIA slider is moved', async (t) => {
  const page = await show(
    t,
    `<div role="combobox" id="box" tabindex="0" aria-label="Colour" aria-controls="list" aria-expanded="false" onclick="list.hidden = false; this.ariaExpanded = true">None</div>
    <ul role="listbox" id="list" hidden onclick="box.textContent = event.target.textContent; list.hidden = true; box.ariaExpanded = false"><li role="option">Red<li role="option">Green</ul>
    <div role="slider" id="slider" tabindex="0" aria-label="Stars" aria-valuenow="1" onkeydown="this.ariaValueNow = +this.ariaValueNow + (event.key === 'ArrowUp' ? 1 : -1)">Stars</div>`,
  );
  assert.match((await client.ok('page_selectOption', { target: 'Colour', values: ['green'] })).body, /Green/);
  await fill('slider "Stars"', '4');
  assert.deepEqual(await page.evaluate('[box.textContent, slider.ariaValueNow]'), ['Green', '4']);
  assert.equal(
    (await client.fails('INVALID_INPUT', 'page_selectOption', { target: 'Colour', values: ['Blue'] })).body,
    'Red\nGreen',
  );
});

test('a combobox keeps free text, and a search is not run by filling it', async (t) => {
  const box = (name, more) => `<input role="combobox" aria-label="${name}" ${more} aria-controls="list"
    oninput="list.hidden = false; this.ariaExpanded = true" onblur="this.ariaExpanded = false">`;
  const page = await show(
    t,
    `<div><span>Optional</span>${box('Town', 'id="town"')}</div><div>${box('Find', 'name="q"')}</div>
    <ul role="listbox" id="list" hidden onclick="picks++"><li role="option">Paris</ul><script>picks = 0</script>`,
  );
  assert.doesNotMatch(await client.whole('page_getPageInfo'), /Optional/);
  const fields = [
    { target: 'Town', value: 'Par' },
    { target: 'Find', value: 'Paris' },
  ];
  await client.ok('page_fillForm', { fields });
  assert.deepEqual(await page.evaluate('[town.value, picks]'), ['Par', 0]);
});

test('keys arrive one by one, follow the focus, and take modifiers', async (t) => {
  const page = await show(
    t,
    `<input aria-label="First" id="first"><div role="textbox" aria-label="Editor" id="editor" contenteditable>Draft</div>
    <script>keys = []; onkeydown = (e) => keys.push(e.code + (e.isTrusted ? '' : '!'))</script>`,
  );
  await client.ok('page_typeText', { target: 'First', text: 'a?é😀' });
  assert.deepEqual(await page.evaluate('[first.value, keys]'), ['a?é😀', ['KeyA', 'Slash', '', '']]);
  await client.ok('page_pressKey', { key: 'a', modifiers: ['Control'] });
  await client.ok('page_pressKey', { key: 'backspace' });
  assert.match((await client.ok('page_pressKey', { key: 'Tab' })).body, /textbox "Editor"/);
  await fill('Editor', 'Dear Ada');
  await client.ok('page_typeText', { text: ',\nhello' });
  assert.deepEqual(await page.evaluate('[first.value, editor.innerText]'), ['', 'Dear Ada,\nhello']);
  assert.match((await client.fails('INVALID_INPUT', 'page_pressKey', { key: 'Entre' })).text, /Enter/);
});

test('a form that is not valid is not sent, and its faults are listed', async (t) => {
  await show(
    t,
    '<form method="post" action="/join"><label>Email <input type="email" name="email" required></label><button>Join</button></form>',
  );
  assert.match((await client.fails('ACTION_FAILED', 'page_submitForm')).body, /^e\d+ textbox "Email".*fill/);
  assert.equal((await client.ok('page_clickElement', { target: 'Join' })).fields.invalid, true);
  await client.fails('ACTION_FAILED', 'page_fillInput', { target: 'Email', value: 'ada', pressEnter: true });
  await fill('Email', 'ada@shop.example');
  assert.equal((await client.ok('page_submitForm')).fields.url, `${site.origin}/join`);
  assert.deepEqual(site.posts.splice(0), [{ path: '/join', body: 'email=ada%40shop.example' }]);
});

const WAYS = `<form method="post" action="/pay" id="form"><input aria-label="Amount" name="amount"><button>Pay</button>
  <button type="button" onclick="form.requestSubmit()">Request</button><button type="button" onclick="form.submit()">Direct</button>
  <button type="button" onclick="fetch('/').then(() => form.submit())">Later</button><button type="button" onclick="confirm('Sure?') && form.submit()">Ask</button>
  <select aria-label="Plan" onchange="form.submit()"><option>A<option>B</select></form>`;
const SUBMISSIONS = [
  ['page_clickElement', { target: 'Pay' }],
  ['page_clickElement', { target: 'Request' }],
  ['page_clickElement', { target: 'Direct' }],
  ['page_clickElement', { target: 'Later' }],
  ['page_pressKey', { target: 'Amount', key: 'Enter' }],
  ['page_pressKey', { target: 'Pay', key: 'Space' }],
  ['page_typeText', { target: 'Amount', text: '5\n' }],
  ['page_fillInput', { target: 'Amount', value: '5', pressEnter: true }],
  ['page_selectOption', { target: 'Plan', values: ['B'] }],
  ['page_submitForm', {}],
  ['page_handleDialog', { accept: true }],
];

for (const decision of ['deny', 'allow']) {
  test(`under "${decision}", a submission meets its rule however it comes about`, async (t) => {
    browser.configure(rule(decision));
    await show(t, WAYS);
    const url = site.page(WAYS);
    for (const [tool, args] of SUBMISSIONS) {
      if (tool === 'page_handleDialog') await client.ok('page_clickElement', { target: 'Ask' });
      const { code, fields, text } = await client.call(tool, args);
      const outcome = [code ?? fields.url, site.posts.splice(0).length];
      assert.deepEqual(
        outcome,
        decision === 'deny' ? ['BLOCKED', 0] : [`${site.origin}/pay`, 1],
        `${JSON.stringify(args)}: ${text}`,
      );
      if (!code) await client.ok('page_navigate', { url });
    }
  });
}

test('a search needs no permit, but a GET form with more in it does', async (t) => {
  browser.configure(rule('deny'));
  await show(
    t,
    '<form><input aria-label="User" name="user"><input type="password" name="key"><button>Log in</button></form><form><input aria-label="Search" name="q"></form>',
  );
  await client.fails('BLOCKED', 'page_clickElement', { target: 'Log in' });
  assert.match((await fill('Search', 'kettle', { pressEnter: true })).fields.url, /\?q=kettle$/);
});

test('a field whose page keeps its input events to itself is filled once', async (t) => {
  const page = await show(
    t,
    `<input id="field" aria-label="Name"><script>inputs = 0; field.oninput = () => inputs++;
     addEventListener('beforeinput', (event) => event.stopImmediatePropagation(), true)</script>`,
  );
  assert.match((await fill('Name', 'Ada')).body, /value="Ada"/);
  assert.deepEqual(await page.evaluate('[field.value, inputs]'), ['Ada', 1]);
});

test("a form that the page's script turns down is `rejected`, and one that it takes and empties is not", async (t) => {
  browser.configure(rule('allow'));
  await show(
    t,
    `<form novalidate onsubmit="if (code.value === 'good') this.reset(); code.ariaInvalid = true; return false">
     <input id="code" aria-label="Voucher"><button>Redeem</button></form>`,
  );
  const redeem = async (value) =>
    (await client.ok('page_fillForm', { fields: [{ target: 'Voucher', value }], submit: 'Redeem' })).fields.rejected;
  assert.deepEqual([await redeem('bad'), await redeem('good')], [true, undefined]);
});
