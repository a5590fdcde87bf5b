import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setUp, until } from './support/index.mjs';
import { ORDER_PAGE, order } from './support/orders.mjs';
import { openPanel } from './support/panel.mjs';

const CONFIG = `# Mine, do not lose
[rules]
run-code = "ask"   # scripts scare me

[sites]
# The bank
blocked = ["bank.example"]
`;
const { browser, site, client } = await setUp({ config: CONFIG });
const config = () => readFileSync(join(browser.home.state, 'config.toml'), 'utf8');
let panel = await openPanel(browser);

async function openSettings() {
  if (await panel.count('Back')) await panel.press('Back');
  await panel.press('Settings');
  await panel.shows('This browser profile');
}

test('a rule and a blocked site are written to config.toml, with the person’s comments kept', async () => {
  await openSettings();
  await panel.on('Run code in a page', (select) => select.focus());
  await panel.send('Input.dispatchKeyEvent', { type: 'char', text: 'N' });
  await until(() => config().includes('deny'));
  assert.equal(config(), CONFIG.replace('"ask"', '"deny"'));

  await panel.type('Site to block', 'HTTPS://LocalHost/some/page');
  await panel.key('Enter');
  await panel.shows('localhost', '.blocked');
  assert.equal(await panel.on('Site to block', (field) => field.value), '');
  await client.fails('BLOCKED', 'page_openTab', { url: site.page('Hidden', { at: site.otherOrigin }) });
  await panel.press('Unblock localhost');
  await until(() => !config().includes('localhost'));
  assert.equal(config(), CONFIG.replace('"ask"', '"deny"'));
});

test('something that is no site is refused, and stays in its field', async () => {
  const before = config();
  await panel.type('Site to block', 'not a site');
  await panel.press('Block');
  await panel.shows('not a site', '#problem');
  assert.equal(await panel.on('Site to block', (field) => field.value), 'not a site');
  assert.equal(config(), before);
});

test('a broken config is shown with its line, and is not overwritten', async () => {
  const broken = '[rules]\nrun-code = "maybe"\n';
  // The panel still offers what it last heard.
  browser.configure(broken);
  await panel.press('Unblock bank.example');
  await panel.shows('config.toml', '#broken');
  assert.match(await panel.text('#broken'), /line 2|:2\b/);
  assert.equal(await panel.count('Site to block'), 0);
  assert.equal(config(), broken);
  browser.configure(CONFIG);
  await openSettings();
  await until(async () => !(await panel.text('#broken')));
});

test('a config saved with a BOM and CRLF, or as UTF-16, is edited like a clean one', async () => {
  const windows = `\ufeff${CONFIG.replaceAll('\n', '\r\n').replace('"ask"', '"Ask"')}`;
  for (const encoding of ['utf8', 'utf16le']) {
    browser.configure(Buffer.from(windows, encoding));
    await panel.type('Site to block', `*.${encoding}.example`);
    await panel.press('Block');
    await panel.shows(`${encoding}.example`, '.blocked');
    assert.deepEqual(await panel.texts('.blocked .name'), ['bank.example', `${encoding}.example`]);
    assert.match(config().replaceAll('\0', ''), /# Mine, do not lose\r\n.*# scripts scare me\r\n.*# The bank\r\n/s);
  }
});

test('the profile answers to the name that it is given', async () => {
  await panel.type('Profile name', 'work');
  await panel.press('Rename');
  await until(async () => (await client.ok('browsentic_status')).fields.profiles[0].name === 'work');
  await (await browser.client({ args: ['--profile', 'work'] })).ok('page_listTabs');
});

test('Pause and Always allow survive a restart; another site still asks; revoking works', async () => {
  const url = site.page(ORDER_PAGE);
  let shop = await browser.open(url, { background: true });
  const granted = client.ok(...order(shop));
  await panel.press('Always allow on this site');
  await granted;
  await panel.shows(site.origin, '.grants');
  await panel.press('Pause');
  await panel.shows('Paused');
  await client.fails('PAUSED', 'page_listTabs');

  await browser.restart();
  shop = await browser.open(url);
  panel = await openPanel(browser);
  await client.fails('PAUSED', 'page_listTabs');
  assert.equal(await panel.on('Pause', (control) => control.checked), true);
  await panel.press('Pause');
  await until(async () => !(await panel.text('#paused')));

  await shop.send('Page.bringToFront');
  for (let count = 2; count <= 21; count++) {
    await client.ok(...order(shop));
    await until(() => site.posts.length === count);
  }
  await panel.send('Page.bringToFront');
  const elsewhere = await browser.open(url.replace(site.origin, site.otherOrigin), { background: true });
  const asks = async (page) => {
    const call = client.fails('DECLINED', ...order(page));
    await panel.press('Deny');
    await call;
    await panel.cards(0);
  };
  await asks(elsewhere);
  await openSettings();
  await panel.press(`Revoke Submit forms on ${site.origin}`);
  await panel.shows('None yet');
  await asks(shop);
  assert.equal(site.posts.length, 21);
});
