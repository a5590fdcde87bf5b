// Headed, because a headless browser hides what goes wrong in tabs that nobody sees.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { html, setUp, until } from './support/index.mjs';
import { inspect, stage } from './support/stage.mjs';

const { browser, site, client } = await setUp({
  headed: true,
  config: '[rules]\nform-submission = "allow"\n',
  extensions: [fileURLToPath(new URL('../../fixtures/extensions/password-manager', import.meta.url))],
  routes: { '/next': html('<h1>Next page</h1>') },
});
const show = stage({ browser, site, client });
const FORM = `<input aria-label="Name" id="field"><button onclick="out.textContent = [++window.count, field.value, event.isTrusted]">Count</button><p id="out"></p><script>count = 0</script>`;

test('an agent opens, reads, types, clicks and photographs in the background, and the person is never moved', async (t) => {
  const theirs = await show(t, '<p>The person reads this</p>');
  await browser.inWorker(`moves = [];
    chrome.tabs.onActivated.addListener((move) => moves.push(move));
    chrome.windows.onFocusChanged.addListener((move) => moves.push(move))`);
  const frame = site.page(FORM.replace('Name', 'Inner name').replace('>Count', '>Inner count'), {
    at: site.otherOrigin,
  });
  await client.ok('page_openTab', {
    url: site.page(
      `<body style="background:#00f">${FORM}<div style="height:2000px"></div><iframe src="${frame}"></iframe>`,
    ),
  });
  assert.match((await client.ok('page_getPageInfo')).body, /button "Inner count"/);
  for (let round = 1; round <= 3; round++) {
    for (const [field, button] of [
      ['Name', 'Count'],
      ['Inner name', 'Inner count'],
    ]) {
      await client.ok('page_fillInput', { target: field, value: 'Ada' });
      await client.ok('page_typeText', { text: ` ${round}` });
      assert.equal((await client.ok('page_clickElement', { target: button })).body, `${round},Ada ${round},true`);
    }
  }
  const { image, fields } = await client.ok('page_screenshot', { format: 'png' });
  assert.deepEqual((await inspect(theirs, image, [[0.9, 0.1]])).colours, ['0,0,255']);
  assert.equal(fields.activeTabId, theirs.tabId);
  assert.deepEqual(await browser.inWorker('moves'), []);
});

test('a tab that a background tab opens does not stay in front', async (t) => {
  const theirs = await show(t, '<p>The person reads this</p>');
  await client.ok('page_openTab', { url: site.page('<a href="/next" target="_blank">Onward</a>') });
  const { newTabId } = (await client.ok('page_clickElement', { target: 'Onward' })).fields;
  assert.equal((await client.ok('page_extractText', { tabId: newTabId })).fields.activeTabId, theirs.tabId);
});

test("beside another extension's frame, input is synthetic and says so", async (t) => {
  const page = await show(
    t,
    `<form method="post" action="/in" data-menu="now"><input aria-label="User" name="user"></form>${FORM}`,
  );
  await until(() => page.evaluate('!!document.querySelector("iframe.loaded")'), 'the frame loads');
  assert.match((await client.ok('page_extractText')).body, /Count/);
  await client.ok('page_fillInput', { target: 'Name', value: 'Ada' });
  await client.ok('page_typeText', { text: '!' });
  const { fields, body } = await client.ok('page_clickElement', { target: 'Count' });
  assert.deepEqual([fields.synthetic, body], [true, '1,Ada!,false']);
  assert.ok((await client.ok('page_screenshot')).fields.width > 1000);
  await client.ok('page_fillInput', { target: 'User', value: 'ada', pressEnter: true });
  assert.deepEqual(site.posts.splice(0), [{ path: '/in', body: 'user=ada' }]);
});

test("another extension's frame that arrives in mid-action loses and doubles nothing", async (t) => {
  await show(t, FORM.replace('id="field"', 'id="field" data-menu="focus"'));
  await client.ok('page_typeText', { target: 'Name', text: 'Ada Lovelace, Countess' });
  assert.match((await client.ok('page_clickElement', { target: 'Count' })).body, /^1,Ada Lovelace, Countess,/);
});
