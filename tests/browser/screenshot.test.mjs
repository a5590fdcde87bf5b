import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { setUp } from './support/index.mjs';
import { inspect, stage } from './support/stage.mjs';

const { browser, site, client } = await setUp({ config: '[sites]\nblocked = ["bank.test"]\n' });
const show = stage({ browser, site, client });
const shoot = (args) => client.ok('page_screenshot', { format: 'png', ...args });
const TALL =
  '<body style="margin:0"><div style="height:2000px;background:#f00"></div><div id="blue" style="height:100px;width:200px;background:#00f"></div><div id="green" style="height:1900px;background:#0f0"></div>';

test('a screenshot is an image block of the size that it states, and can be saved', async (t) => {
  const page = await show(t, TALL);
  const { fields, image, text } = await client.ok('page_screenshot', { save: true });
  const { width, height } = await inspect(page, image);
  assert.deepEqual([image.mimeType, fields.width, fields.height], ['image/jpeg', width, height]);
  assert.equal(width, await page.evaluate('innerWidth'));
  assert.ok(text.length < 400, text);
  assert.equal(readFileSync(fields.savedTo, 'base64'), image.data);
  assert.equal((await shoot({ maxLongSide: 320, format: 'webp' })).fields.width, 320);
});

test('an element is cropped to, and a full page reaches its end', async (t) => {
  const page = await show(t, TALL);
  const corners = [
    [0.02, 0.02],
    [0.98, 0.98],
  ];
  const blue = await inspect(page, (await shoot({ target: 'css=#blue' })).image, corners);
  assert.deepEqual(blue, { width: 200, height: 100, colours: ['0,0,255', '0,0,255'] });
  const green = await inspect(page, (await shoot({ target: 'css=#green' })).image, corners);
  assert.deepEqual([green.height, green.colours], [1600, ['0,255,0', '0,255,0']]);
  const full = await inspect(page, (await shoot({ fullPage: true })).image, corners);
  assert.deepEqual([full.height, full.colours], [1600, ['255,0,0', '0,255,0']]);
});

test('a secret and a blocked frame are covered in the picture, and only there', async (t) => {
  const bank = site.page(
    '<body style="background:#f00"><button style="width:100%;height:99px" onclick="fetch(\'/pay\', { method: \'POST\' })">Pay</button>',
    { at: site.origin.replace('127.0.0.1', 'bank.test') },
  );
  const card = site.page(
    '<input aria-label="Card" autocomplete="cc-number" value="████████" style="font-size:40px;color:#f00">',
    { at: site.otherOrigin },
  );
  const page = await show(
    t,
    `<iframe id="bank" src="${bank}" style="position:fixed;left:0;top:0"></iframe><iframe src="${card}" width="600" style="margin-top:200px"></iframe>`,
  );
  const row = Array.from({ length: 9 }, (_, index) => [(index + 1) / 10, 0.6]);
  for (const target of ['Card', 'css=#bank']) {
    const { colours } = await inspect(page, (await shoot({ target })).image, row);
    assert.match([...new Set(colours)].join(' '), /^(\d+),\1,\1$/, target);
  }
  assert.equal(await page.evaluate('getComputedStyle(bank).filter'), 'none');
  await client.fails('BLOCKED', 'page_clickElement', { x: 100, y: 50 });
  await client.fails('BLOCKED', 'page_clickElement', { target: 'css=#bank' });
  assert.deepEqual(site.posts, []);
});
