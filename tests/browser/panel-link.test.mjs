import assert from 'node:assert/strict';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setUp, until } from './support/index.mjs';
import { asPanel, openPanel } from './support/panel.mjs';

let registration;
const { browser } = await setUp({
  connected: false,
  prepare({ manifests: [file], extensionDir }) {
    registration = readFileSync(file, 'utf8');
    rmSync(file);
    // As an install into the person's own browser leaves it.
    const build = join(extensionDir, 'shared/build.js');
    writeFileSync(build, readFileSync(build, 'utf8').replace('false', 'true'));
  },
});
const welcome = asPanel(await browser.target(`chrome-extension://${browser.extensionId}/panel/welcome.html`));
const panel = await openPanel(browser, { connected: false });
await panel.evaluate(`window.said = new Set(); const link = document.querySelector('#link');
  new MutationObserver(() => said.add(link.textContent)).observe(link, { childList: true })`);

/** Registers a Node script as the host, and tries it. */
async function tryHost(name, source) {
  const path = join(browser.home.dir, name);
  writeFileSync(path, `#!${process.execPath}\n${source}`, { mode: 0o755 });
  writeFileSync(browser.manifests[0], JSON.stringify({ ...JSON.parse(registration), path }));
  await panel.press('Try again');
}

const speaking = (protocol) => `
  const hello = Buffer.from(JSON.stringify({ op: 'hello', protocol: ${protocol}, build: 'other', version: '9.9.9' }));
  process.stdout.write(Buffer.concat([Buffer.from(Uint32Array.of(hello.length).buffer), hello]));
  process.stdin.resume();`;

async function assertOffline(fix) {
  await panel.shows(fix, '#link-help');
  assert.equal(await panel.text('#link'), 'Offline');
  assert.equal(await panel.evaluate(`said.has('Connected')`), false);
  assert.equal(await panel.on('Send', (button) => button.disabled), true);
}

test('with no host, the panel and the welcome page name the command that installs it', async () => {
  await assertOffline('Run browsentic install');
  await welcome.shows('Run browsentic install', '#link-help');
});

test('a host that exits at once is never called connected', async () => {
  await tryHost('exits', '');
  await assertOffline('update the host');
});

test('a host of another protocol is never called connected, and the older half is named', async () => {
  await tryHost('newer', speaking(99));
  await assertOffline('Update the extension');
  await tryHost('older', speaking(0));
  await assertOffline('Update the host');
});

test('once the host is mended, both pages say connected, and what was typed meanwhile is still there', async () => {
  await panel.type('Message', 'Typed while offline');
  await panel.key('Enter');
  writeFileSync(browser.manifests[0], registration);
  await panel.press('Try again');
  await panel.shows('Connected', '#link');
  await welcome.shows('Connected', '#link');
  assert.equal(await panel.text('#link-help'), '');
  assert.match(await welcome.text(), /browsentic install --client claude-code/);
  assert.equal(await panel.on('Message', (box) => box.value), 'Typed while offline');
});

test('the panel finds a worker and a host that have started again', async () => {
  const host = browser.hostPid();
  await browser.killWorker();
  await until(() => (browser.hostPid() ?? host) !== host, 'a new host');
  await panel.connected();
  await (await browser.client()).ok('page_listTabs');
  await until(async () => (await panel.rows()).length === 1);
});
