import assert from 'node:assert/strict';
import { test } from 'node:test';
import { html, setUp, until } from './support/index.mjs';
import { openPanel } from './support/panel.mjs';

const { browser, site, client } = await setUp({ routes: { '/recaptcha/api2/anchor': html('I am not a robot') } });
const hurried = await browser.client({ env: { BROWSENTIC_CALL_MS: '2000' } });

async function open(t, body, options) {
  const page = await browser.open(site.page(body, options), { background: true });
  t.after(() => page.shut().catch(() => {}));
  page.watch = async (args) => {
    const { fields } = await client.ok('page_startMonitor', { tabId: page.tabId, ...args });
    assert.equal(fields.settled, false);
    return fields.monitorId;
  };
  page.go = async (url) => {
    await page.send('Page.navigate', { url });
    await until(() => page.evaluate(`location.href === '${url}' && document.readyState === 'complete'`));
  };
  return page;
}

const now = (monitorId) => client.ok('page_awaitMonitor', { monitorId, timeoutMs: 0 });
const reaches = (monitorId, state) => until(async () => state.test((await now(monitorId)).body), String(state));
/** Sooner than a monitor would look again unprompted, so only an event can have settled it. */
async function settled(monitorId) {
  const { fields, body } = await client.ok('page_awaitMonitor', { monitorId, timeoutMs: 8000 });
  assert.equal(fields.settled, true, body);
  return body;
}
const notices = async (tabId) =>
  Object.keys(await browser.inWorker('chrome.notifications.getAll()')).filter((id) => id.startsWith(`tab:${tabId}:`));

test('each kind of monitor settles on its own change, and notifies the person', async (t) => {
  const page = await open(
    t,
    `<p id="status">Queued</p><div id="spinner">Working</div><progress max="8" value="2"></progress>
     <div id="host"></div><iframe srcdoc="<p id=log>Step 1</p>"></iframe>
     <script>var root = host.attachShadow({ mode: 'closed' })</script>`,
  );
  const cases = [
    [{ until: 'appears', target: 'Download' }, 'root.innerHTML = "<button>Download</button>"', /button "Download"/],
    [{ until: 'vanishes', target: 'Working' }, 'spinner.hidden = true', /not on the page/],
    [{ until: 'text', target: 'Queued' }, 'document.querySelector("#status").textContent = "Running"', /Running/],
    [{ until: 'text', pattern: 'step \\d+ passed$' }, 'frames[0].log.textContent = "Step 9 passed"', /Step 9 passed/],
    [{ until: 'title', pattern: '/^\\(\\d\\)/' }, 'document.title = "(1) Inbox"', /\(1\) Inbox/],
    [{ until: 'progress' }, 'document.querySelector("progress").value = 8', /^100%$/],
  ];
  const ids = [];
  for (const [args] of cases) ids.push(await page.watch(args));
  assert.equal((await now(ids.at(-1))).body, '25%');
  for (const [index, [, change, state]] of cases.entries()) {
    assert.equal((await now(ids[index])).fields.settled, false, change);
    await page.evaluate(change);
    assert.match(await settled(ids[index]), state);
  }
  await until(async () => (await notices(page.tabId)).length === cases.length);
  const met = await client.ok('page_startMonitor', { tabId: page.tabId, until: 'text', pattern: 'running' });
  assert.equal(met.fields.settled, true);
});

test('a monitor outlasts its calls, navigations and the worker', async (t) => {
  const bar = (value) =>
    `<div id="bar" role="progressbar" aria-label="Export" aria-valuenow="${value}">Exporting</div>`;
  const page = await open(t, bar(10));
  const { ref } = (await client.ok('page_waitForElement', { tabId: page.tabId, target: 'css=#bar' })).fields;
  const progress = await page.watch({ until: 'progress', target: ref });
  const gone = await page.watch({ until: 'vanishes', target: ref });
  const text = await page.watch({ until: 'text', pattern: 'all (done|sent)' });
  const cut = await hurried.ok('page_awaitMonitor', { monitorId: progress });
  assert.deepEqual([cut.fields.settled, cut.body], [false, '10%']);

  await page.go(site.page(bar(40), { at: site.otherOrigin }));
  await reaches(progress, /^40%$/);
  await browser.killWorker();
  await page.evaluate('bar.ariaValueNow = 70');
  await reaches(progress, /^70%$/);
  assert.equal((await now(gone)).fields.settled, false);
  await page.go(site.page('All done'));
  assert.match(await settled(text), /All done/);
  assert.match(await settled(progress), /gone.*70%/);
  await settled(gone);
});

test('the panel shows a monitor, and the person can end it', async (t) => {
  const page = await open(t, '<progress max="100" value="30"></progress>');
  const monitorId = await page.watch({ until: 'progress', label: 'Nightly <b>build</b>' });
  const other = await page.watch({ until: 'title', label: 'New mail' });
  const panel = await openPanel(browser, { tabId: page.tabId });
  t.after(panel.shut);
  await panel.shows('Nightly <b>build</b>', '#monitors');
  await page.evaluate('document.querySelector("progress").value = 60');
  await panel.shows('60%', '#monitors');
  await panel.evaluate(`document.querySelector('#monitors button[aria-label*=Nightly]').click()`);
  assert.match((await client.fails('CANCELLED', 'page_awaitMonitor', { monitorId })).text, /the person/);
  await until(async () => !(await panel.text('#monitors')).includes('Nightly'));
  assert.equal((await now(other)).fields.settled, false);
  await panel.press('Stop');
  await until(async () => !(await panel.text('#monitors')).includes('New mail'));
  await client.fails('CANCELLED', 'page_awaitMonitor', { monitorId: other });
});

test('a monitor ends when it is stopped or its tab closes, and sees nothing of a blocked site', async (t) => {
  t.after(() => browser.configure(''));
  browser.configure('[sites]\nblocked = ["bank.test"]');
  const page = await open(t, 'Waiting');
  const [stopped, monitorId] = [await page.watch({ until: 'title' }), await page.watch({ until: 'text' })];
  await client.ok('page_stopMonitor', { monitorId: stopped });
  for (const tool of ['page_awaitMonitor', 'page_stopMonitor'])
    await client.fails('INVALID_INPUT', tool, { monitorId: stopped });
  await page.go(site.page('Balance', { at: site.origin.replace('127.0.0.1', 'bank.test') }));
  await reaches(monitorId, /^Paused: the tab is on a blocked site$/);
  await page.shut();
  await client.fails('TAB_UNREACHABLE', 'page_awaitMonitor', { monitorId });
});

test('a bad monitor gets a clear error, and a slow pattern freezes nothing', async (t) => {
  const page = await open(t, '<p id="out">Short!</p>');
  const bad = async (args) =>
    (await client.fails('INVALID_INPUT', 'page_startMonitor', { tabId: page.tabId, ...args })).text;
  assert.match(await bad({ until: 'appears' }), /needs a target/);
  assert.match(await bad({ until: 'progress', pattern: '5' }), /no pattern/);
  assert.match(await bad({ until: 'text', pattern: '(open' }), /Unterminated group/);
  assert.match(await bad({ until: 'appears', target: 'css=<' }), /selector/);
  const slow = { until: 'text', pattern: '^(a+)+\\1$' };
  const monitorId = await page.watch(slow);
  await page.evaluate(`out.textContent = 'a'.repeat(60) + '!'`);
  assert.match((await client.fails('INVALID_INPUT', 'page_awaitMonitor', { monitorId })).text, /too slow/);
  assert.match(await bad(slow), /too slow/);
  const { fields } = await client.ok('page_startMonitor', { tabId: page.tabId, until: 'text', pattern: 'a+!' });
  assert.equal(fields.settled, true);
});

const isActive = (tabId) => browser.inWorker(`chrome.tabs.get(${tabId}).then((tab) => tab.active)`);
const WIDGET = `<div class="g-recaptcha"><iframe src="${site.otherOrigin}/recaptcha/api2/anchor?k=1"></iframe>
  <textarea name="g-recaptcha-response" hidden></textarea></div>`;

test('a captcha is shown to the person once, and waited for across calls', async (t) => {
  const page = await open(t, `<div style="height: 3000px"></div>${WIDGET}`);
  const args = { tabId: page.tabId };
  await hurried.fails('STILL_WAITING', 'page_solveCaptcha', args);
  await until(async () => (await isActive(page.tabId)) && (await page.evaluate('scrollY')) > 2000);
  await page.evaluate('document.querySelector("textarea").value = "proof-123"');
  const { fields, text } = await until(() => hurried.ok('page_solveCaptcha', args));
  assert.equal(fields.solved, true);
  assert.doesNotMatch(text, /proof/);
  assert.equal((await notices(page.tabId)).length, 1);
});

test('a challenge page is passed when it gives way, and no captcha is never a success', async (t) => {
  const page = await open(t, '<form><label>Letters <input name="captcha_answer"></label></form>');
  const args = { tabId: page.tabId };
  await client.fails('TIMEOUT', 'page_solveCaptcha', { ...args, timeoutMs: 0 });
  const waiting = client.ok('page_solveCaptcha', args);
  await until(async () => (await notices(page.tabId)).length === 2);
  const badge = `<iframe src="/recaptcha/api2/anchor?size=invisible"></iframe>`;
  await page.go(site.page(`Welcome ${badge}`));
  assert.equal((await waiting).fields.solved, true);
  await client.fails('TARGET_NOT_FOUND', 'page_solveCaptcha', { ...args, timeoutMs: 0 });
});
