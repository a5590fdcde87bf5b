import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { html, setUp, until } from './support/index.mjs';

const { browser, site, client } = await setUp({
  headed: true,
  config: '[rules]\nraw-html-read = "allow"\n[sites]\nblocked = ["bank.test"]\n',
  routes: { '/never': () => {} },
});
const fixture = (name) => readFileSync(new URL(`../../fixtures/pages/reading/${name}.html`, import.meta.url), 'utf8');
const page = await browser.open(site.page('Start'));
const show = (body) => client.ok('page_navigate', { url: site.page(body), tabId: page.tabId });
const read = (args) => client.whole('page_extractText', args);

/** Long pages are read through an index of their style rules, so each case runs on a short page and on a long one. */
const PADDING = `<div>${'<i></i>'.repeat(600)}</div>`;
function testBothWays(name, body, check) {
  test(name, async () => {
    for (const padding of ['', PADDING]) {
      await show(body + padding);
      await check();
    }
  });
}

testBothWays('an article keeps its headings, lists, code and table rows', fixture('article'), async () => {
  const expected = `Keeping bees

A hive needs sun, water and good [local] forage.
Start in spring.

What to buy

- A hive
  3. Floor
  4. Brood box
- A smoker

Bees do nothing invariably.

def weigh(hive):
    return hive.kg

weigh(first)

Month\tTask\tHours
April\tInspect | feed\t2
\tRest\t0

THE END`;
  assert.equal(await read(), `Home About\n\n${expected}`);
  assert.equal(await read({ target: 'css=#story' }), expected);
  assert.equal(await read({ target: 'to buy' }), 'What to buy');
});

testBothWays('Markdown marks the same text, and keeps links', fixture('article'), async () => {
  const expected = `# Keeping bees

A hive needs **sun**, *water* and [good \\[local\\] forage](${site.origin}/forage?kind=%28wild%29).
Start in spring.

## What to buy

- A hive
  3. Floor
  4. Brood box
- A \`smoker\`

> Bees do nothing invariably.

\`\`\`python
def weigh(hive):
    return hive.kg

weigh(first)
\`\`\`

| Month | Task | Hours |
| --- | --- | --- |
| April | Inspect \\| feed | 2 |
| | Rest | 0 |

THE END`;
  assert.equal(await read({ target: 'article', format: 'markdown' }), expected);
});

testBothWays('what a person cannot see is left out, and the rest stays in', fixture('hidden'), async () => {
  for (const format of ['text', 'markdown']) {
    const words = /(SEEN|HIDDEN)-[\w-]+/g;
    assert.deepEqual((await read({ format })).match(words), fixture('hidden').match(/SEEN-[\w-]+/g));
  }
});

testBothWays(
  'grids, menus, emoji pictures, editors and bars read as they look',
  `<style>[role=row] { display: flex } nav li { display: inline-block; padding: 4px }</style>
  <nav><ul><li><a href=/>Home</a></li><li><a href=/>Shop</a></li></ul></nav>
  <div role=grid><div role=row><div role=columnheader>Name</div><div role=columnheader>Kg</div></div>
  <div role=row><div role=gridcell><div>Ada</div></div><div role=gridcell>3</div></div></div>
  <p>Well done <img alt="🎉" width=16 height=16><img alt="A photograph" width=16 height=16></p>
  <div contenteditable><div>Dear all,</div><div>Hello</div></div>
  <p style="display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 1; overflow: hidden">Clamped</p>
  <div style="position: sticky; top: 0">Sticky</div><div style="position: fixed; bottom: 0">Fixed</div>
  <div style="height: 3000px"></div><script>scrollTo(0, 2000)</script>`,
  async () => {
    assert.equal(
      await read(),
      'Home Shop\n\nName\tKg\nAda\t3\n\nWell done 🎉\n\nDear all,\nHello\n\nClamped\n\nSticky\nFixed',
    );
    assert.equal(
      await read({ format: 'markdown', target: 'css=[role=grid]' }),
      '| Name | Kg |\n| --- | --- |\n| Ada | 3 |',
    );
  },
);

testBothWays(
  'a right-to-left page is read to its far edge, but not beyond',
  `<body dir=rtl><p>שלום עולם</p><p style="position: absolute; left: -9999px">no</p>
  <p style="position: absolute; right: -9999px">no</p><table width=3000><tr><td width=2900>أ<td>ب</table>`,
  async () => assert.equal(await read(), 'שלום עולם\n\nأ\tب'),
);

testBothWays(
  'a page that is locked under a dialog, or scrolls inside a shell, is read whole',
  `<body style="position: fixed; top: -1500px; width: 100%; overflow: hidden"><p>Above</p>
  <div style="height: 100vh; overflow: hidden; display: flex"><main style="overflow: auto"><p style="height: 4000px">Top</p>End</main></div>
  <p style="margin-top: 3000px">Below</p><dialog id=ask>Sure?</dialog><script>ask.showModal()</script>`,
  async () => assert.equal((await read()).replace(/\s+/g, ' '), 'Above Top End Below Sure?'),
);

test('a style sheet from another origin hides text too', async () => {
  site.routes['/other.css'] = '.a { opacity: 0 } .b { position: absolute; left: -9999px }';
  await show(
    `<link rel=stylesheet href="${site.otherOrigin}/other.css"><p>Seen <b class=a>no</b><b class=b>no</b></p>${PADDING}`,
  );
  assert.equal(await read(), 'Seen');
});

test('a page of many rules is filtered like one of few', async () => {
  const unused = Array.from({ length: 100 }, (_, i) => `.unused-${i} { opacity: 0 }`).join('');
  await show(`<style>${unused} .w-1\\/2, .nothing { opacity: 0 } :is(.x, .y) > b:not(.z) { font-size: 0 } .\\31 st { scale: 0 }</style>
    <p>Seen <b class="w-1/2">no</b></p><p class=y><b>no</b></p><p class=1st>no</p>${PADDING}`);
  assert.equal(await read(), 'Seen');
});

testBothWays('open and closed shadow roots are read once, in rendered order', fixture('shadow'), async () => {
  const words = 'one two three four five six seven eight nine ten eleven twelve thirteen fourteen';
  assert.equal((await read()).replace(/\s+/g, ' '), words);
});

test('nested frames of every kind are read once, in rendered order', async () => {
  const inner = site.page('<p>four</p>');
  const foreign = site.page(`<p>three</p><iframe src="${inner}"></iframe><p>five</p>`, { at: site.otherOrigin });
  await show(`<p>one</p><iframe src="${site.page('two')}"></iframe><iframe src="${foreign}" height=400></iframe>
    <iframe srcdoc="six"></iframe><iframe sandbox src="${site.page('seven')}"></iframe><iframe sandbox srcdoc="eight"></iframe>
    <div><template shadowrootmode=closed><iframe srcdoc="nine"></iframe></template></div>
    <iframe style="display: none" srcdoc="no"></iframe><iframe width=0 height=0 srcdoc="no"></iframe>
    <iframe style="opacity: 0" srcdoc="no"></iframe><object data="${site.page('ten')}"></object>`);
  assert.equal((await read()).replace(/\s+/g, ' '), 'one two three four five six seven eight nine ten');
  assert.equal(await read({ target: 'fou' }), 'four');
});

test('a frame that is blocked or failed is marked, and one that never loads holds nothing up', async () => {
  const blocked = site.page('Balance', { at: site.origin.replace('127.0.0.1', 'bank.test') });
  await show(
    `<p>Before</p><iframe src="${blocked}"></iframe><iframe src="http://nowhere.invalid/"></iframe><p>After</p>`,
  );
  assert.equal(await read(), 'Before\n\n[frame not read]\n[frame not read]\n\nAfter');
  await page.evaluate(`document.body.innerHTML = 'Before<iframe src="/never"></iframe>After'`);
  assert.match(await read(), /^Before\n(\[frame not read\])?\nAfter$/);
});

test('a frozen frame is marked, does not keep targets from being found, and is read once it thaws', async () => {
  const gate = {};
  site.routes['/hold'] = (_, response) => Object.assign(gate, { response });
  const freezing = `Inner<script>onmessage = ({ data }) => {
    if (data !== 'freeze') return;
    const request = new XMLHttpRequest(); request.open('GET', '/hold', false); request.send() }</script>`;
  await show(`<button>Go</button><iframe src="${site.page(freezing, { at: site.otherOrigin })}"></iframe>`);
  assert.equal(await read(), 'Go\nInner');
  await page.evaluate(`frames[0].postMessage('freeze', '*')`);
  await until(() => gate.response);
  assert.equal(await read(), 'Go\n[frame not read]');
  assert.equal(await read({ target: 'Go' }), 'Go');
  gate.response.end();
  await until(async () => (await read()) === 'Go\nInner');
});

test('fields show their current values', async () => {
  await show(`<p>Name <input id=a value=old> <textarea id=b></textarea> <select id=c><option>One<option>Two</select>
    <input id=d type=checkbox> <input placeholder=City> <input type=submit value=Send></p>`);
  await page.evaluate(`a.value = 'Ada'; b.value = 'Notes'; c.selectedIndex = 1; d.checked = true`);
  assert.equal(await read(), 'Name [Ada] [Notes] [Two] [x] [placeholder: City] Send');
});

test('secrets are masked in every format, also once revealed or swapped for a plain field', async () => {
  await show(`<label>Password <input id=shown type=password value=s3cret-1></label>
    <input id=swapped type=password><input autocomplete="billing CC-Number" value=s3cret-2 data-copy=s3cret-2>
    <textarea autocomplete=one-time-code>s3cret-3</textarea><input style="-webkit-text-security: disc" value=s3cret-4>
    <button aria-labelledby=shown>Go</button><iframe srcdoc="<input type=password value=s3cret-5>"></iframe>
    <div><template shadowrootmode=closed><input autocomplete=new-password value=s3cret-6></template></div>`);
  await page.evaluate(`shown.type = 'text'; swapped.outerHTML = '<input id=swapped value=s3cret-7>'`);
  const texts = await Promise.all(['text', 'markdown', 'html'].map((format) => read({ format })));
  for (const text of [...texts, await client.whole('page_getPageInfo')]) {
    assert.doesNotMatch(text, /s3cret/);
    assert.ok(text.match(/••••••••/g).length >= 7, text);
  }
});

test('HTML has hidden parts, shadow roots and frames of the same origin', async () => {
  await show(
    `<main><p hidden title='"'>a &lt; b</p><div><template shadowrootmode=closed><b>in</b></template></div><iframe src="${site.page('x', { at: site.otherOrigin })}"></iframe></main>`,
  );
  assert.match(
    await read({ format: 'html', target: 'main' }),
    /^<main><p hidden="" title="&quot;">a &lt; b<\/p><div><template shadowrootmode="closed"><b>in<\/b><\/template><\/div><iframe src="[^"]+">\[frame not read\]<\/iframe><\/main>$/,
  );
});

test('find gives the passages that hold the words, with offsets that lead to them', async () => {
  await show(
    '<p>😀 Nothing here.</p><p>The red fox ran over the hill and far away.</p><p>Nor here.</p><p>A FOX, big and red, sat by the long road.</p><p>Total</p><p>42</p>',
  );
  const { fields, body } = await client.ok('page_extractText', { find: 'red fox' });
  assert.equal(fields.matches, 2);
  assert.equal(
    body,
    '[offset 17]\nThe red fox ran over the hill and far away.\n\n[offset 73]\nA FOX, big and red, sat by the long road.',
  );
  assert.match(await read({ offset: 73 }), /^A FOX/);
  assert.match(await read({ find: 'total' }), /Total\n\n42$/);
  assert.equal((await client.ok('page_extractText', { find: 'wolf' })).fields.matches, 0);
  await client.fails('INVALID_INPUT', 'page_extractText', { offset: 5000 });
});

test('a lone surrogate, smuggled letters, a strict policy and no text at all are no trouble', async () => {
  site.routes['/strict'] = (_, response) =>
    response
      .writeHead(200, { 'content-type': 'text/html', 'content-security-policy': "default-src 'none'; sandbox" })
      .end(html('Strict'));
  await client.ok('page_navigate', { url: `${site.origin}/strict` });
  assert.equal(await read(), 'Strict');
  await show('');
  assert.equal(await read(), '');
  await page.evaluate(`document.body.textContent = 'a\\ud83d b\\u{E0068}\\u{E0069} 🏴󠁧󠁢󠁳󠁣󠁴󠁿'`);
  assert.equal(await read(), 'a\ufffd b 🏴󠁧󠁢󠁳󠁣󠁴󠁿');
  await page.evaluate('document.documentElement.remove()');
  assert.equal(await read(), '');
});

test('plain text, JSON and a drawing are read as pages', async () => {
  for (const [type, body, expected] of [
    ['text/plain', 'a  b\n  c', 'a  b\n  c'],
    ['application/json', '{"a": 1}', '{"a": 1}'],
    ['image/svg+xml', '<svg xmlns="http://www.w3.org/2000/svg"><text y="20">Drawn</text></svg>', 'Drawn'],
  ]) {
    site.routes['/typed'] = (_, response) => response.writeHead(200, { 'content-type': type }).end(body);
    await client.ok('page_navigate', { url: `${site.origin}/typed?${type}` });
    assert.ok((await read()).includes(expected), type);
  }
});

test('a page 400 levels deep, and one that never stops changing, are read and outlined', async () => {
  await show(`${'<div>'.repeat(400)}<button>Deep</button>${'</div>'.repeat(400)}<p id=clock></p>${PADDING}
    <script>const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => { clock.textContent = performance.now(); port2.postMessage(0) }; port2.postMessage(0)</script>`);
  assert.match(await read(), /^Deep\n\n[\d.]+$/);
  assert.match(await client.whole('page_getPageInfo'), /^e\d+ button "Deep"$/);
  assert.equal(await read({ target: 'Deep' }), 'Deep');
  await show('');
});

test('a background page that draws on animation frames has drawn, or the reply says that it is hidden', async () => {
  const drawing = site.page(
    `<p id=out>Waiting</p><script>requestAnimationFrame(() => { out.textContent = 'Drawn' })</script>`,
  );
  const tabId = await browser.inWorker(`chrome.tabs.create({ url: '${drawing}', active: false }).then(({ id }) => id)`);
  const { fields, body } = await until(async () => {
    const reply = await client.call('page_extractText', { tabId });
    return reply.fields && reply.body && reply;
  });
  assert.ok(body === 'Drawn' || fields.hidden, body);
  await browser.inWorker(`chrome.tabs.update(${tabId}, { active: true })`);
  await until(async () => (await read({ tabId })) === 'Drawn');
  assert.equal((await client.ok('page_extractText', { tabId })).fields.hidden, undefined);
  await browser.inWorker(`chrome.tabs.remove(${tabId})`);
});

test('bad input gets its code, with the cause and the next step', async () => {
  await show('<p>One two</p>');
  const says = async (code, args, words) =>
    assert.match((await client.fails(code, 'page_extractText', args)).text, words);
  assert.equal((await client.ok('page_extractText', { maxLength: '300', offset: '4', target: null })).body, 'two');
  await says('INVALID_INPUT', { maxLenght: 5 }, /maxLength/);
  await says('INVALID_INPUT', { format: 'pdf' }, /markdown/);
  await says('INVALID_INPUT', { offset: -1 }, /offset/);
  await says('INVALID_INPUT', { target: 'css=p[' }, /not a valid CSS selector/);
  await says('INVALID_INPUT', { target: 'css=' }, /empty/);
  await says('INVALID_INPUT', { cursor: 'made up' }, /cursor/);
  await says('TARGET_NOT_FOUND', { target: 'p[' }, /page_getPageInfo/);
  await says('STALE_REF', { target: 'e99999999' }, /page_getPageInfo/);
  await says('TAB_UNREACHABLE', { tabId: 1 }, /page_listTabs/);
  const internal = await browser.open('chrome://version/', { background: true });
  await says('TAB_UNREACHABLE', { tabId: internal.tabId }, /http/);
  await internal.shut();
});

test('a repeated read of a long page follows every way in which it can change', async () => {
  await show(`<style id=rules>#hovered:hover + p, :checked + p, #focused:focus + p, p:target { opacity: 0 }
    @media (max-width: 600px) { #narrow { opacity: 0 } } :root { --shown: 1 } #variable { opacity: var(--shown) }</style>
    <p id=hovered>Hover</p><p>by-hover</p><input id=box type=checkbox><p>by-check</p><input id=focused value=by-value><p>by-focus</p>
    <p id=narrow>by-media</p><p id=a>by-rule</p><p id=b>by-adoption</p><p id=c>by-style</p><p id=d>by-animation</p>
    <p id=e>by-edit</p><p id=f>by-fragment</p><p id=variable>by-variable</p><div id=host>by-shadow</div><div id=bare>by-empty-shadow</div>
    <div id=slides style="width: 100px; overflow: hidden; white-space: nowrap">by-scroll<span style="margin: 0 400px">Next</span></div>
    <div id=pop popover>by-popover</div><div style="height: 2000px"></div><script>pop.showPopover()</script>${PADDING}`);
  const run = (script) => () => page.evaluate(`void (${script})`);
  const changes = {
    'by-rule': run(`rules.sheet.insertRule('#a { font-size: 0 }')`),
    'by-variable': run(
      `[...rules.sheet.cssRules].find((rule) => rule.selectorText === ':root').style.setProperty('--shown', 0)`,
    ),
    'by-adoption': run(
      `document.adoptedStyleSheets = [new CSSStyleSheet()], document.adoptedStyleSheets[0].replaceSync('#b { opacity: 0 }')`,
    ),
    'by-style': run('c.style.opacity = 0'),
    'by-animation': run(`d.animate({ opacity: 0 }, { fill: 'both' })`),
    'by-edit': run(`e.firstChild.data = ''`),
    'by-check': run('box.checked = true'),
    'by-value': run(`focused.value = ''`),
    'by-focus': run('focused.focus()'),
    'by-popover': run('pop.hidePopover()'),
    'by-scroll': run('slides.scrollLeft = 400'),
    'by-shadow': run(`host.attachShadow({ mode: 'closed' }).innerHTML = 'Other'`),
    'by-empty-shadow': run(`bare.attachShadow({ mode: 'closed' })`),
    'by-hover': () => page.send('Input.dispatchMouseEvent', { type: 'mouseMoved', x: 30, y: 25 }),
    'by-media': () =>
      page.send('Emulation.setDeviceMetricsOverride', { width: 500, height: 700, deviceScaleFactor: 1, mobile: false }),
    'by-fragment': run(`location.hash = 'f'`),
  };
  await page.send('Page.bringToFront');
  for (const [word, change] of Object.entries(changes)) {
    await read();
    assert.ok((await read()).includes(word), `${word} shows at first`);
    await change();
    assert.ok(!(await read()).includes(word), `${word} is gone`);
  }
  await page.send('Emulation.clearDeviceMetricsOverride');
});
