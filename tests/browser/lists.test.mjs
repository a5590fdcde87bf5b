// page_collectList: every row once and in order, and `complete` only at the real end.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { startDjango } from './support/apps.mjs';
import { html, setUp } from './support/index.mjs';
import { collect, listRoutes } from './support/lists.mjs';
import { LONG } from './support/long.mjs';

const range = (count, each) => Array.from({ length: count }, (_, i) => each(i + 1));
const parameter = (request, name) => Number(new URL(request.url, 'http://127.0.0.1').searchParams.get(name));

function posts(request, response) {
  const [from, total, fails] = ['from', 'total', 'fails'].map((name) => parameter(request, name));
  response.statusCode = fails && from >= fails ? 500 : 200;
  const numbers = range(Math.min(20, total - from), (n) => from + n);
  setTimeout(() => response.end(JSON.stringify(numbers)), parameter(request, 'ms'));
}

function invoices(request, response) {
  const page = parameter(request, 'page') || 1;
  const rows = range(3, (n) => `<tr><td>Invoice ${3 * page - 3 + n}<td>${page}`).join('');
  const numbers = range(3, (n) => (n === page ? `<b>${n}</b>` : `<a href="?page=${n}">${n}</a>`)).join(' ');
  const next = page < 3 ? `<a href="?page=${page + 1}">Onwards</a>` : '<span>Onwards</span>';
  response.setHeader('content-type', 'text/html');
  response.end(html(`<table><tr><th>Name<th>Page${rows}</table><p>${numbers}</p>${next}`));
}

const { browser, site, client } = await setUp({
  config: '[rules]\nform-submission = "deny"',
  routes: { ...listRoutes(), '/posts': posts, '/invoices': invoices },
});
const page = await browser.open(site.page('Start'));
const go = (url) => client.ok('page_navigate', { url: new URL(url, site.origin).href, tabId: page.tabId });
const show = (body) => go(site.page(body));
const long = { skip: !LONG };

async function assertWhole(args, lines, caller = client) {
  const reply = await collect(caller, { tabId: page.tabId, ...args });
  assert.deepEqual(reply.lines, lines);
  assert.deepEqual([reply.fields.rows, reply.fields.complete], [lines.length - 1, true], reply.text);
  return reply;
}

const orders = (rows, columns) => [
  ['Order', ...range(columns, (x) => `Week ${x}`)].join(),
  ...range(rows, (y) => [y, ...range(columns, (x) => `${y}/${x}`)].join()).reverse(),
];
const messages = (rows) => ['Column 1', ...range(rows, (n) => `Message ${Math.ceil(n / 3)}`)];
const feed = (query) =>
  show(`<nav><a href=/a>Home</a><a href=/b>About</a></nav><main id=feed></main><div id=end style="height: 1px"></div><script>
    let count = 0;
    const observer = new IntersectionObserver(async ([{ isIntersecting }]) => {
      const response = isIntersecting && await fetch('/posts?${query}&from=' + count);
      for (const n of response.ok ? await response.json() : [])
        feed.insertAdjacentHTML('beforeend', '<article><h3>Post ' + (count = n) + '</h3><p>By Ada</p></article>');
    });
    observer.observe(end);
  </script>`);
const feedLines = (rows) => ['Title,Column 2', ...range(rows, (n) => `Post ${n},By Ada`)];

test('a table becomes a CSV file with its links, its twins and no formula', async () => {
  await show(`<ul><li>One<li>Two</ul><table><thead><tr><th><input type=checkbox><th>Name<th>Sum</thead>
    <tr><td><input type=checkbox><td><a href=/ada>Ada, "Countess"</a><td>−12.50
    ${'<tr><td><input type=checkbox><td>=1+1<td><input value=-3><span style="opacity: 0">unseen</span>'.repeat(2)}
    <tr hidden><td><td>Filtered out<td>0</table>`);
  const lines = ['Name,Sum,Name link', `"Ada, ""Countess""",-12.50,${site.origin}/ada`, "'=1+1,-3,", "'=1+1,-3,"];
  const { body, fields } = await assertWhole({}, lines);
  assert.match(body, /^Name\tSum\tName link\nAda, "Countess"\t/);
  assert.match((await client.ok('page_extractText', { fileId: fields.fileId })).body, /Countess/);
  const cut = await collect(client, { maxRows: 2 });
  assert.deepEqual([cut.lines, cut.fields.complete], [lines.slice(0, 3), false]);
});

test('AG Grid is read as partial, and collected downwards and sideways', async () => {
  await go('/ag-grid?rows=70&columns=10');
  await client.ok('page_waitForElement', { target: '70/1' });
  const { body, fields } = await client.ok('page_extractText');
  assert.equal(fields.partial, true);
  assert.match(body, /^Order\tWeek 1\tWeek 2\t.*\n70\t70\/1\t70\/2\t.*\n69\t/);
  await assertWhole({}, orders(70, 10));
});

test('a TanStack Virtual list keeps its true twins, beyond the limit of one call', async (t) => {
  await go('/tanstack?rows=600');
  const hurried = await browser.client({ env: { BROWSENTIC_CALL_MS: '2000' } });
  t.after(hurried.close);
  const { calls } = await assertWhole({}, messages(600), hurried);
  assert.ok(calls > 1);
});

test('an endless feed is collected to its end', async () => {
  await feed('total=70&ms=150');
  await assertWhole({}, feedLines(70));
});

test('a list with pages is complete only with next, which may be a page number', async () => {
  const lines = ['Name,Page', ...range(9, (n) => `Invoice ${n},${Math.ceil(n / 3)}`)];
  await go('/invoices');
  const first = await collect(client);
  assert.deepEqual([first.fields.rows, first.fields.complete], [3, false]);
  await assertWhole({ next: /\n(e\d+) link "2"$/.exec(first.body)[1] }, lines);
  if (!LONG) return;
  await go('/invoices');
  await assertWhole({ next: 'Onwards' }, lines);
});

test('the click on next meets the rules, and the rows before it are kept', async () => {
  await show('<ul><li>One<li>Two</ul><form method=post action=/more><button>Next</button></form>');
  const { text } = await client.fails('BLOCKED', 'page_collectList', { next: 'Next' });
  assert.match(text, /The 2 rows before that are in the file/);
  assert.deepEqual(site.posts, []);
});

test('a list that only the wheel moves is collected', async () => {
  await show(`<div id=list style="height: 200px; overflow: clip"></div><script>
    let first = 0;
    const draw = () => list.innerHTML = Array.from({ length: 10 }, (_, i) => '<div style="height: 20px">Track ' + (first + i + 1) + '</div>').join('');
    list.onwheel = (event) => {
      event.preventDefault();
      first = Math.max(0, Math.min(50, first + Math.round(event.deltaY / 20)));
      draw();
    };
    first = 30;
    draw();
  </script>`);
  await assertWhole({}, ['Column 1', ...range(60, (n) => `Track ${n}`)]);
});

test("Django's admin, whose pager has only numbers, is exported in two calls", long, async (t) => {
  const django = await startDjango();
  t.after(django.stop);
  browser.configure('[rules]\nform-submission = "allow"');
  await go(`${django.origin}/admin/auth/group/`);
  const fields = Object.entries({ Username: 'ada', Password: 'analytical engine' });
  await client.ok('page_fillForm', { fields: fields.map(([target, value]) => ({ target, value })), submit: 'Log in' });
  const [, next] = /\n(e\d+) .*$/.exec((await collect(client)).body);
  const filter = (n) => (n > 100 ? `?_changelist_filters=p%3D${Math.ceil(n / 100)}` : '');
  const team = (n) => `Team ${String(n).padStart(3, '0')},${django.origin}/admin/auth/group/${n}/change/${filter(n)}`;
  await assertWhole({ next }, ['GROUP,GROUP link', ...range(230, team)]);
});

test('a grid that draws only some columns, with no boxes for its rows, is collected sideways', long, async () => {
  await show(`<div id=grid role=grid style="position: relative; width: 500px; height: 80px; overflow: auto"><div id=sheet style="width: 2000px; height: 50px"></div></div><script>
    const row = (role, top, word) => '<div role=row>' + [0, 1, 2, 3, 4, 5].map((i) => i + (grid.scrollLeft / 100 | 0)).filter((x) => x < 20)
      .map((x) => '<div role=' + role + ' style="position: absolute; top: ' + top + 'px; left: ' + x * 100 + 'px">' + word + (x + 1) + '</div>').join('') + '</div>';
    grid.onscroll = () => sheet.innerHTML = row('columnheader', 0, 'Week ') + row('gridcell', 24, '');
    grid.onscroll();
  </script>`);
  await assertWhole({}, [range(20, (x) => `Week ${x}`).join(), range(20, (x) => x).join()]);
});

test('a table of plain boxes keeps its titles, and a card its columns when a field is empty', long, async () => {
  const line = (...texts) => `<div class=line>${texts.map((text) => `<div>${text}</div>`).join('')}</div>`;
  const style = '<style>.line { display: grid; grid-template-columns: repeat(3, 99px) }</style>';
  const rows = line('Ada', '', 3) + line('Bo', 'Oslo', 4) + line('Cy', 'Ys', 5);
  const lines = ['Ada,,3', 'Bo,Oslo,4', 'Cy,Ys,5'];
  await show(`${style}${line('Name', 'Town', 'Kg')}<div id=rows>${rows}</div>`);
  await assertWhole({}, ['Name,Town,Kg', ...lines]);
  await show(`${style}<div>${line('<b>Name</b>', '<b>Town</b>', '<b>Kg</b>')}${rows}</div>`);
  await assertWhole({}, ['Name,Town,Kg', ...lines]);
  await show(
    `<div>${rows.replace('<div>3', '<div class=is-low>3').replace(/<div>(?=\d)/g, '<div class=is-high>')}</div>`,
  );
  await assertWhole({}, ['Column 1,Column 2,Column 3', ...lines]);
});

test('a feed whose request fails is not complete', long, async () => {
  await feed('total=70&fails=40');
  const { fields } = await collect(client);
  assert.deepEqual([fields.rows, fields.complete], [40, false]);
});

test('cards in groups keep their fields in columns, through "Load more"', long, async () => {
  await show(`<h2>Teas</h2><div id=groups></div><button id=more>Load more</button><script>
    let n = 0;
    const card = () => '<div class=card><a href=/tea/' + ++n + '><h3>Tea ' + n + '</h3></a>' + (n % 2 ? '' : '<b class=tag>New</b>') + '<dl><dt>Price<dd>' + n + '</dl></div>';
    more.onclick = () => {
      groups.insertAdjacentHTML('beforeend', '<div class=group>' + card() + card() + card() + '</div>');
      more.hidden = n === 9;
    };
    more.onclick();
  </script>`);
  assert.equal((await collect(client)).fields.complete, false);
  const rows = range(9, (n) => `Tea ${n},${n % 2 ? '' : 'New'},${n},${site.origin}/tea/${n}`);
  await assertWhole({ target: 'Teas', next: 'Load more' }, ['Title,Column 2,Price,Title link', ...rows]);
});

test("AG Grid's pages are turned", long, async () => {
  await go('/ag-grid?rows=130&paged');
  assert.equal((await collect(client)).fields.complete, false);
  await assertWhole({ next: 'Next Page' }, orders(130, 2));
});

test('10,000 rows are collected from each kind of list, and the host stays small', long, async (t) => {
  const kinds = {
    'AG Grid': [(rows) => go(`/ag-grid?rows=${rows}`), (rows) => orders(rows, 2)],
    'TanStack Virtual': [(rows) => go(`/tanstack?rows=${rows}`), messages],
    feed: [(rows) => feed(`total=${rows}`), feedLines],
  };
  for (const [name, [open, lines]] of Object.entries(kinds)) {
    for (const rows of [1000, 10_000]) {
      await open(rows);
      const began = performance.now();
      await assertWhole({ maxRows: 10_000 }, lines(rows));
      t.diagnostic(`${name}, ${rows} rows: ${Math.round(performance.now() - began)} ms`);
    }
  }
  const { peak } = browser.memory();
  t.diagnostic(`host: ${peak.toFixed(1)} MB at most`);
  assert.ok(peak < 30, 'the bound is for a release build');
});
