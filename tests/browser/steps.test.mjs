import assert from 'node:assert/strict';
import { afterEach, test } from 'node:test';
import { html, setUp, until } from './support/index.mjs';
import { LONG } from './support/long.mjs';
import { openPanel } from './support/panel.mjs';

const FORM = html(
  '<form method="post" action="/saved"><label>Item <input name="item" required></label><button>Save</button></form>',
);
const LIST =
  html(`<label>Item <input></label><button id="pay">Pay</button><button>Add</button><button>#pay</button><p role="status"></p>
  <script>onclick = ({ target }) => {
    if (!target.matches('button')) return;
    const body = target.textContent + ':' + document.querySelector('input').value;
    document.querySelector('p').textContent = 'Got ' + body;
    fetch('/got', { method: 'POST', body });
  };</script>`);
const { browser, site, client } = await setUp({ routes: { '/form': FORM, '/list': LIST } });
const page = await browser.open(`${site.origin}/list`);
const panel = await openPanel(browser, { tabId: page.tabId });
const hasty = await browser.client({ name: 'hasty', env: { BROWSENTIC_CALL_MS: '4000' } });

const go = (path) => ({ tool: 'navigate', args: { url: site.origin + path } });
const click = (target, more) => ({ tool: 'page_clickElement', args: { target }, ...more });
const fill = { tool: 'fillInput', args: { target: 'Item', value: '{{item}}' } };
const rowsOf = (...items) => items.map((item) => ({ item }));
const run = (args) => ['page_runSteps', { tabId: page.tabId, ...args }];
const posted = () => site.posts.map(({ body }) => body);
const submitEach = (...items) => run({ steps: [go('/form'), fill, click('Save')], rows: rowsOf(...items) });

/** Makes the call again for as long as it only rests. */
async function toEnd(caller, call, rests = ['STILL_WAITING']) {
  for (;;) {
    const result = await caller.call(...call);
    if (!rests.includes(result.code)) return result;
  }
}

afterEach(() => {
  site.posts.length = 0;
});

test('steps give each read and the last receipt, and an optional step with no target is skipped', async () => {
  const absent = { tool: 'waitForElement', args: { target: 'Cookies', timeoutMs: 0 }, optional: true };
  const steps = [go('/list'), absent, { tool: 'getPageInfo' }, fill, click('Add')];
  const { fields, body } = await client.ok(...run({ steps }));
  assert.deepEqual([fields.done, fields.skipped, fields.tabId], [4, 1, page.tabId]);
  assert.match(body, /button "Pay"[\s\S]*\[step 5 clickElement\]\n.*Got Add:\{\{item\}\}/);
  await panel.shows('5 steps');
});

test('a value that looks like a selector stays text, and a failure says exactly what was done', async () => {
  const steps = [go('/list'), click('{{item}}'), { tool: 'extractText' }];
  const { text } = await client.fails('TARGET_NOT_FOUND', ...run({ steps, rows: rowsOf('#pay', 'css=#pay', 'Add') }));
  assert.match(text, /stopped at step 2 of 3, row 2 of 3: .* Done: row 1, and step 1 of row 2\. .*startRow: 2/);
  assert.match(text, /\[the page now\][\s\S]*button "Add"[\s\S]*\[row 1, step 3 extractText\]/);
  const rest = await client.ok(...run({ steps, rows: rowsOf('#pay', 'css=#pay', 'Add'), startRow: 3 }));
  assert.equal(rest.fields.rowsDone, 1);
  await until(() => posted().length === 2);
  assert.deepEqual(posted(), ['#pay:', 'Add:']);
});

test('a form that the browser refuses is no row done', async () => {
  const { text } = await client.fails('ACTION_FAILED', ...submitEach('', 'lamp'));
  assert.match(text, /step 3 of 3, row 1 of 2: the form was not submitted/);
  assert.deepEqual(posted(), []);
});

test('a read that is cut gives a cursor that reads on', async () => {
  const small = await browser.client({ env: { BROWSENTIC_RESULT_BYTES: '1500' } });
  const url = site.page('語句 '.repeat(2000));
  const { text, fields, body } = await small.ok(
    ...run({ steps: [{ tool: 'navigate', args: { url } }, { tool: 'extractText' }] }),
  );
  assert.ok(Buffer.byteLength(text) <= 1500);
  const rest = await client.whole('page_extractText', { cursor: fields.cursor });
  assert.equal((body + rest).match(/語/g).length, 2000);
});

test('a run rests at a card, does nothing between calls, and Allow all covers the rows that are left', async () => {
  const call = submitEach('lamp', 'desk', 'chair');
  const pending = await toEnd(hasty, call);
  assert.match(pending.text, /^APPROVAL_PENDING: resting at step 3 of 3, row 1 of 3/);
  const [card] = await panel.cards(1);
  assert.match(card, /1\. item: lamp 2\. item: desk 3\. item: chair/);
  await panel.press('Allow all');
  await panel.cards(0);
  await panel.shows('the agent to call again');
  assert.deepEqual(posted(), []);
  const { fields } = await toEnd(hasty, call);
  assert.deepEqual([fields.done, fields.rowsDone], [9, 3]);
  assert.deepEqual(posted(), ['item=lamp', 'item=desk', 'item=chair']);
});

test('a run that another action has withdrawn is not started over by the same call', async () => {
  const call = submitEach('lamp', 'desk');
  await toEnd(hasty, call);
  await panel.press('Allow');
  await panel.cards(0);
  assert.match((await toEnd(hasty, call)).text, /^APPROVAL_PENDING: resting at step 3 of 3, row 2 of 2/);
  await hasty.ok('page_navigate', { url: `${site.origin}/list` });
  await panel.cards(0);
  assert.match((await hasty.fails('INVALID_INPUT', ...call)).text, /Done: row 1, and steps 1 to 2 of row 2/);
  assert.deepEqual(posted(), ['item=lamp']);
});

test('Stop ends a run, and its reply says where', async () => {
  const stopped = await browser.client();
  const call = stopped.fails('CANCELLED', ...submitEach('lamp', 'desk'));
  await panel.cards(1);
  await panel.press('Stop');
  assert.match((await call).text, /stopped at step 3 of 3, row 1 of 2: the person pressed Stop/);
  assert.deepEqual(posted(), []);
});

test('1,000 rows pass through a 60-second client, each once', { skip: !LONG }, async (t) => {
  // A client that acted before the Stop above would hear of it now.
  const fresh = await browser.client();
  await fresh.ok('page_navigate', { tabId: page.tabId, url: `${site.origin}/list` });
  const items = Array.from({ length: 1000 }, (_, index) => `n${index}`);
  const { fields, text } = await toEnd(fresh, run({ steps: [fill, click('Add')], rows: rowsOf(...items) }));
  t.diagnostic(text);
  assert.equal(fields?.rowsDone, 1000, text);
  await until(() => posted().length >= 1000);
  assert.deepEqual(posted().sort(), items.map((item) => `Add:${item}`).sort());
});

test('a run passes the call limit by the same call, and does not start over after a restart', async () => {
  const brief = await browser.client({ env: { BROWSENTIC_CALL_MS: '3000' } });
  await brief.ok('page_navigate', { tabId: page.tabId, url: `${site.origin}/list` });
  const items = Array.from({ length: 1000 }, (_, index) => `n${index}`);
  const call = run({ steps: [fill, click('Add')], rows: rowsOf(...items) });
  await brief.fails('STILL_WAITING', ...call);
  const { text } = await brief.fails('STILL_WAITING', ...call);
  const done = Number(/resting at step \d of 2, row (\d+) of 1000/.exec(text)[1]) - 1;
  await until(() => posted().length >= done);
  await browser.restart();
  assert.match((await brief.fails('OUTCOME_UNKNOWN', ...call)).text, new RegExp(`row ${done + 1} of 1000`));
  assert.deepEqual(
    posted().sort(),
    items
      .slice(0, done)
      .map((item) => `Add:${item}`)
      .sort(),
  );
  const { stdout } = await browser.home.run(['activity', '--json']);
  const clicks = stdout
    .trim()
    .split('\n')
    .map(JSON.parse)
    .filter(({ tool, step }) => tool === 'page_clickElement' && step?.endsWith('of 1000'));
  assert.equal(clicks.filter(({ outcome }) => outcome === 'ok').length, done);
});

test('when the browser goes in mid-run, the reply says which rows were done', async () => {
  const { tabId } = await browser.open(`${site.origin}/list`);
  const rows = rowsOf(...Array.from({ length: 900 }, (_, index) => index));
  const call = client.fails('OUTCOME_UNKNOWN', 'page_runSteps', { tabId, steps: [fill, click('Add')], rows });
  await until(() => posted().length >= 4);
  await browser.killWorker();
  const done = Number(/Done: rows 1 to (\d+)/.exec((await call).text)[1]);
  await until(() => posted().length >= done);
  assert.ok(posted().length <= done + 1 && new Set(posted()).size === posted().length);
});
