// Real work in software that we did not write: through the tools alone, and judged by the application's own state.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { agreement, summary } from './support/accessibility.mjs';
import { bundles, startDjango } from './support/apps.mjs';
import { setUp } from './support/index.mjs';

function cities(request, response) {
  const query = new URL(request.url, 'http://127.0.0.1').searchParams.get('q').toLowerCase();
  response.end(JSON.stringify(['Kobe', 'Kyoto', 'Paris'].filter((city) => city.toLowerCase().includes(query))));
}

const [django, { browser, site, client }] = await Promise.all([
  startDjango(),
  setUp({ config: '[rules]\nform-submission = "allow"', routes: { ...bundles(), '/cities': cities } }),
]);
after(django.stop);

const fields = (values) => Object.entries(values).map(([target, value]) => ({ target, value }));
const fillForm = (values, submit) => client.ok('page_fillForm', { fields: fields(values), submit });
const fill = (target, value, more) => client.ok('page_fillInput', { target, value, ...more });
const select = (target, ...values) => client.ok('page_selectOption', { target, values });
const click = (target) => client.ok('page_clickElement', { target });
const outline = (find) => client.whole('page_getPageInfo', { find });

/** Opens an application. `compare` counts its present page towards the figure that `agrees` checks. */
async function open(t, url) {
  const page = await browser.open(url);
  t.after(page.shut);
  await client.ok('page_switchTab', { tabId: page.tabId });
  const all = { total: 0, agreed: 0, missing: [] };
  async function compare() {
    const { total, agreed, missing } = await agreement(client, page);
    Object.assign(all, { total: all.total + total, agreed: all.agreed + agreed });
    all.missing.push(...missing);
  }
  function agrees() {
    const share = all.agreed / all.total;
    t.diagnostic(summary({ ...all, share }));
    assert.ok(share >= 0.98, all.missing.join('\n'));
  }
  return { page, compare, agrees };
}

test("Django's admin: log in, add, search, run a bulk action, edit and delete", async (t) => {
  const { page, compare, agrees } = await open(t, `${django.origin}/admin/`);
  await compare();
  const home = await fillForm({ Username: 'ada', Password: 'analytical engine' }, 'Log in');
  assert.equal(home.fields.url, `${django.origin}/admin/`);
  await compare();

  await click(/^(e\d+) link "Add" in "Products"$/m.exec(home.body)[1]);
  await compare();
  const name = 'Matcha 抹茶 🍵';
  const values = { Name: name, Price: '12.50', Size: 'Large', Maker: 'Kyoto Leaf', Released: '2026-03-01' };
  await fillForm({ ...values, 'In stock': 'true', Notes: 'Keep cool.\nAnd dry.' });
  await select('Available tags', 'gift', 'organic');
  await click('Choose selected tags');
  assert.match((await click('Save')).body, /was added successfully/);
  assert.deepEqual((await django.products())[name], {
    name,
    price: '12.50',
    size: 'l',
    maker__name: 'Kyoto Leaf',
    released: '2026-03-01',
    in_stock: true,
    notes: 'Keep cool.\r\nAnd dry.',
    tags: ['gift', 'organic'],
  });
  await compare();

  // The search field and its button have the same name.
  assert.match((await fill('Search', 'tea', { pressEnter: true })).body, /2 results/);
  const bulk = { 'Select all objects on this page for an action': 'true', Action: 'Mark as sold out' };
  assert.match((await fillForm(bulk, 'Go')).body, /^2 products are sold out/);
  const soldOut = Object.values(await django.products()).filter((product) => !product.in_stock);
  assert.deepEqual(
    soldOut.map((product) => product.name),
    ['Black tea', 'Green tea'],
  );

  await click('Green tea');
  await compare();
  assert.match(await outline('combobox maker'), /hint="Maker:" collapsed value="Assam Estates"/);
  const wrong = await client.fails('INVALID_INPUT', 'page_fillInput', { target: 'Maker', value: 'Nobody' });
  assert.equal(wrong.body, 'Andes Roasters\nAssam Estates\nKyoto Leaf');
  const { newTabId } = (await click('Add another maker')).fields;
  await client.ok('page_fillForm', { tabId: newTabId, fields: fields({ Name: 'Uji Farm' }), submit: 'Save' });
  await client.ok('page_switchTab', { tabId: page.tabId });
  await client.ok('page_waitForElement', { target: 'combobox "Uji Farm"', timeoutMs: 30_000 });
  await fillForm({ Price: '5.25' }, 'Save and continue editing');
  const { price, maker__name } = (await django.products())['Green tea'];
  assert.deepEqual([price, maker__name], ['5.25', 'Uji Farm']);

  assert.match((await click('Delete')).body, /Are you sure/);
  await compare();
  assert.match((await click("Yes, I'm sure")).body, /deleted successfully/);
  assert.deepEqual(Object.keys(await django.products()), ['Black tea', 'Cocoa', 'Coffee', name]);
  agrees();
});

test("Django's admin: a run of rows stops at the row that the server turns down", async (t) => {
  await open(t, `${django.origin}/admin/login/?next=/admin/`);
  const isSignedOut = /textbox "Username/.test(await outline());
  if (isSignedOut) await fillForm({ Username: 'ada', Password: 'analytical engine' }, 'Log in');
  const steps = [
    { tool: 'navigate', args: { url: `${django.origin}/admin/auth/group/add/` } },
    { tool: 'fillForm', args: { fields: fields({ Name: '{{name}}' }), submit: 'Save' } },
  ];
  const rows = ['Packers', 'Team 007', 'Drivers'].map((name) => ({ name }));
  const { text } = await client.fails('ACTION_FAILED', 'page_runSteps', { steps, rows });
  assert.match(text, /step 2 of 2, row 2 of 3.*not taken.*Done: row 1\b.*already exists/s);
});

test("a React form: controlled fields and React Select reach the application's state", async (t) => {
  const { compare, agrees } = await open(t, `${site.origin}/booking`);
  await client.ok('page_waitForElement', { target: 'Book a room' });
  await compare();

  // A select drops text that is none of its options, so typing it is no success.
  await client.fails('INVALID_INPUT', 'page_fillInput', { target: 'Country', value: 'Narnia' });
  const partial = await client.fails('INVALID_INPUT', 'page_fillForm', { fields: fields({ Country: 'Guin' }) });
  assert.equal(partial.body, 'Guinea\nGuinea-Bissau\nEquatorial Guinea');
  const typed = await fill('Country', 'Jap');
  assert.match(typed.fields.hint, /no option is chosen/);
  await compare();
  await click('option "Japan"');
  assert.match(await outline('Country'), /value="Japan"/);

  const { fields: filled } = await fillForm({
    'Full name': 'Zoë 😀',
    Phone: '123456789',
    Arrival: '2027-01-02',
    Guests: '3',
    Room: 'Garden suite',
    Country: 'Guinea',
    City: 'Kobe',
    Floor: 'Top',
    Pay: 'later',
    Wishes: 'Quiet\nplease',
    'I accept the terms': 'true',
  });
  assert.equal(filled.reformatted, true);
  assert.match((await select('Extras', 'Sauna', 'Breakfast')).body, /"Extras" collapsed value="Sauna, Breakfast"/);
  await compare();
  assert.match((await click('Book')).body, /Booked for Zoë 😀/);
  assert.deepEqual(
    JSON.parse(site.posts.pop().body, (_, value) => value.label ?? value),
    {
      name: 'Zoë 😀',
      phone: '123-456-789',
      arrival: '2027-01-02',
      guests: '3',
      room: 'suite',
      country: 'Guinea',
      city: 'Kobe',
      floor: 'Top',
      extras: ['Sauna', 'Breakfast'],
      pay: 'later',
      wishes: 'Quiet\nplease',
      terms: true,
    },
  );
  agrees();
});

test('Quill: text, the toolbar and its picker reach the document', async (t) => {
  const { page, compare, agrees } = await open(t, `${site.origin}/quill`);
  await compare();
  await fill('Write a post', 'A first draft');
  // Its toolbar has not changed, so the receipt is one line.
  assert.match(
    (await fill('Write a post', 'Hello 世界 😀\nBye')).body,
    /^e\d+ textbox .* value="Hello 世界 😀\\nBye"$/,
  );
  await select('Normal', 'Heading 2');
  await client.ok('page_typeText', { target: 'Write a post', text: '\n' });
  assert.match((await click('bold')).body, /"bold" pressed/);
  await client.ok('page_typeText', { text: 'Ada' });
  assert.deepEqual(await page.evaluate('quill.getContents().ops'), [
    { insert: 'Hello 世界 😀\nBye' },
    { insert: '\n', attributes: { header: 2 } },
    { insert: 'Ada', attributes: { bold: true } },
    { insert: '\n' },
  ]);
  await fill('Write a post', 'Grace', { replace: 'Ada' });
  assert.deepEqual((await page.evaluate('quill.getContents().ops'))[2], {
    insert: 'Grace',
    attributes: { bold: true },
  });
  await compare();
  agrees();
});

test('ProseMirror: text, input rules and key bindings reach the document', async (t) => {
  const { page, compare, agrees } = await open(t, `${site.origin}/prosemirror`);
  const doc = () => page.evaluate('view.state.doc.toString()');
  await compare();
  await fill('Article', 'Hello 世界 😀\nSecond');
  await client.ok('page_typeText', { text: '\n# End\n' });
  await client.ok('page_pressKey', { key: 'b', modifiers: ['Control'] });
  await client.ok('page_typeText', { text: 'Bye' });
  const expected = 'paragraph("Hello 世界 😀"), paragraph("Second"), heading("End"), paragraph(strong("Bye"))';
  assert.equal(await doc(), `doc(${expected})`);
  await compare();
  await fill('Article', '');
  assert.equal(await doc(), 'doc(paragraph)');
  agrees();
});
