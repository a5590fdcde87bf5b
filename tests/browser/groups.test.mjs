import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setUp, until } from './support/index.mjs';

const LIMIT = 40_000;
const { browser, site, client: roomy } = await setUp();
const client = await browser.client({ env: { BROWSENTIC_RESULT_BYTES: String(LIMIT) } });
const page = await browser.open(site.page('Start'));
const go = (url) => client.ok('page_navigate', { url, tabId: page.tabId });

/** Reads in groups, checks that each fits and starts where the last ended, and gives the whole. */
async function readFitting(tool = 'page_extractText') {
  const groups = await client.groups(tool, { maxLength: 200_000 });
  let offset = 0;
  for (const { text, body, fields } of groups) {
    assert.ok(Buffer.byteLength(text) <= LIMIT);
    assert.ok([...body].length <= LIMIT / 4);
    assert.deepEqual([fields.offset, fields.changed], [offset, undefined]);
    offset += [...body].length;
  }
  assert.equal(offset, groups[0].fields.length);
  return groups.map(({ body }) => body).join('');
}

for (const name of ['stdtypes', 'os']) {
  test(`library/${name}.html comes whole, in groups that fit`, async () => {
    await go(`${site.origin}/python/library/${name}.html`);
    const ours = (await readFitting()).replace(/^ *((-|\d+\.) )+/gm, '').replace('[placeholder: Quick search]', '');
    const main = await page.evaluate(`document.querySelector('[role=main]').innerText`);
    const bare = (text) => text.replace(/^ *((-|\d+\.) )+/gm, '').replace(/\s+/g, '');
    assert.equal(bare(ours).split(bare(main)).length, 2, "the browser's own text of the article is there once");
    assert.match(ours, /Found a bug/);
  });
}

test('a 1 MB page, a Chinese page and a page of emoji have no gap and no repeat', async () => {
  const lines = (count, line) => Array.from({ length: count }, (_, i) => line(i));
  for (const paragraphs of [
    lines(10_000, (i) => `Paragraph ${i}: ${'lorem ipsum dolor '.repeat(5)}ends.`),
    lines(400, (i) => `第${i}段。${'天地玄黄，宇宙洪荒。'.repeat(12)}`),
    lines(3, (i) => `${i}${'👨‍👩‍👧‍👦🇯🇵😀'.repeat(1500)}`),
  ]) {
    await go(site.page(paragraphs.map((text) => `<p>${text}</p>`).join('')));
    assert.equal(await readFitting(), paragraphs.join('\n\n'));
  }
});

const LONG = Array.from({ length: 200 }, (_, i) => `<p>Line ${i}</p>`).join('');

test('a cursor reads on in its snapshot, on any connection, and says once the page differs', async () => {
  await go(site.page(`${LONG}<p id=last>Old</p>`));
  const first = await client.ok('page_extractText', { maxLength: 500 });
  await page.evaluate(`last.className = 'same words'`);
  const second = await client.ok('page_extractText', { maxLength: 500, cursor: first.fields.cursor });
  assert.equal(second.fields.changed, undefined);
  await page.evaluate(`last.textContent = 'New'`);
  assert.match((await client.ok('page_extractText')).body, /New$/);
  const rest = await roomy.ok('page_extractText', { cursor: second.fields.cursor });
  assert.deepEqual([rest.fields.changed, rest.fields.cursor], [true, undefined]);
  assert.match(first.body + second.body + rest.body, /^Line 0\n\n(Line \d+\n\n){199}Old$/);
});

test('a long page reads the same until it changes, and at once otherwise', async () => {
  await go(site.page(`<p id=first>Old</p>${LONG.repeat(8)}`));
  const read = async (args) => (await roomy.ok('page_extractText', { tabId: page.tabId, ...args })).body;
  const before = await read();
  assert.ok(before.length > 10_000);
  assert.deepEqual([await read(), await read({ offset: 1 }), await read()], [before, before.slice(1), before]);
  await page.evaluate(`first.firstChild.data = 'New'`);
  assert.equal(await read(), before.replace('Old', 'New'));
});

test('a change inside a frame counts as a change', async () => {
  await go(site.page(`${LONG}<iframe srcdoc="Old"></iframe>`));
  const { cursor } = (await client.ok('page_extractText', { maxLength: 500 })).fields;
  assert.equal((await client.ok('page_extractText', { cursor })).fields.changed, undefined);
  await page.evaluate(`frames[0].document.body.textContent = 'New'`);
  const { fields, body } = await client.ok('page_extractText', { cursor });
  assert.deepEqual([fields.changed, body.slice(-3)], [true, 'Old']);
});

test('a cursor outlives the worker, but not its page', async () => {
  await go(site.page(LONG));
  const { cursor } = (await client.ok('page_extractText', { maxLength: 500 })).fields;
  await client.fails('INVALID_INPUT', 'page_getPageInfo', { cursor });
  await client.fails('INVALID_INPUT', 'page_extractText', { cursor: cursor.replace(/^\d+/, '999999') });
  await client.fails('INVALID_INPUT', 'page_extractText', { cursor: '10.p-made-up' });
  await browser.killWorker();
  await until(async () => (await client.call('page_extractText', { cursor })).body?.endsWith('Line 199'));
  await client.ok('page_navigate', { action: 'reload' });
  await client.fails('STALE_CURSOR', 'page_extractText', { cursor });
});

test('the outline of a 5,000-row table comes whole, in groups that fit, and a click there has a short receipt', async () => {
  const rows = Array.from(
    { length: 5000 },
    (_, i) => `<tr><td><a href="/${i}">Order ${i}</a><td><button>Edit ${i}</button>`,
  );
  await go(site.page(`<table>${rows.join('')}</table>`));
  const lines = (await readFitting('page_getPageInfo')).split('\n');
  const expected = rows.flatMap((_, i) => [`link "Order ${i}"`, `button "Edit ${i}"`]);
  assert.deepEqual(
    lines.map((line) => line.replace(/^e\d+ /, '')),
    expected,
  );
  assert.equal((await client.ok('page_getPageInfo', { target: 'Edit 4321' })).body, lines[2 * 4321 + 1]);
  await page.evaluate(`onclick = ({ target }) => { target.textContent = 'Editing' }`);
  const receipt = await client.ok('page_clickElement', { target: lines[2 * 4321 + 1].split(' ')[0] });
  assert.match(receipt.body, /^e\d+ button "Editing"$/);
});
