// Targets and the page's half of a cursor are parsed in JavaScript, where cargo-fuzz cannot reach.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setUp } from './support/index.mjs';
import { LONG, seeded } from './support/long.mjs';

const { site, client } = await setUp();
const ROUNDS = LONG ? 5000 : 150;
const PAGE = `<h1>Save (a) [b]</h1><button id="a">Say "hi"</button><label>Name <input></label><svg><a href="#">e1</a></svg>
  <p>${'word '.repeat(50)}</p><iframe srcdoc="<button>Save</button>"></iframe>`;
const PIECES = [
  ...'"\'\\()[]{}*+?.^$|#>~,:=&@/ \n\t\0\u202e\u00a0İß語😀',
  ...'css= text= CSS= button heading Save Name e e1 e0 99999999999999999999 :has( :not( ::before \\" \\u \ud83d'.split(
    ' ',
  ),
  ...['__proto__', 'constructor', 'button "', 'constructor "a"', 'a'.repeat(1200), ':is('.repeat(300)],
];

function chooser(seed) {
  const random = seeded(seed);
  return (items) => items[Math.floor(random() * items.length)];
}

test('any target is found, or refused as input', async () => {
  await client.ok('page_openTab', { url: site.page(PAGE) });
  const choose = chooser(5);
  const codes = new Set();
  for (let round = 0; round < ROUNDS; round++) {
    const target = Array.from({ length: choose([1, 2, 2, 3, 4, 8]) }, () => choose(PIECES)).join('');
    const [tool, key] = [choose(['page_extractText', 'page_getPageInfo']), choose(['target', 'target', 'find'])];
    const { code = 'found', text } = await client.call(tool, { [key]: target });
    assert.match(
      code,
      /found|INVALID_INPUT|TARGET_NOT_FOUND|AMBIGUOUS_TARGET|STALE_REF/,
      JSON.stringify([target, text]),
    );
    codes.add(code);
  }
  assert(['found', 'INVALID_INPUT', 'TARGET_NOT_FOUND'].every((code) => codes.has(code)));
});

test('a cursor that was tampered with reads on in the same text, or is refused', async () => {
  await client.ok('page_openTab', { url: site.page(PAGE) });
  const whole = await client.whole('page_extractText');
  const { cursor } = (await client.ok('page_extractText', { maxLength: 20 })).fields;
  const choose = chooser(6);
  for (let round = 0; round < ROUNDS / 2; round++) {
    const at = choose([...Array(cursor.length).keys()]);
    const made =
      cursor.slice(0, at) + choose(['', ...'0919-.pwf', '9'.repeat(12)]) + cursor.slice(at + choose([0, 1, 5]));
    const tool = choose([
      'page_extractText',
      'page_extractText',
      'page_getPageInfo',
      'page_listTabs',
      'page_listFiles',
    ]);
    const { code, body, text } = await client.call(tool, { cursor: made });
    if (code) assert.match(code, /INVALID_INPUT|STALE_CURSOR/, `${tool} ${made}: ${text}`);
    else assert(tool === 'page_extractText' && whole.endsWith(body), `${tool} ${made}: ${text}`);
  }
});
