// Page scripts are classic files that share globals, so no import shows what each one uses. These tests do.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';

const ROOT = new URL('../../extension-manifest/', import.meta.url);
/** The folders of page/, lowest first. */
const LAYERS = 'core sight aria read find receipt act controls lists files inspect person'.split(' ');
const { first, later, recording } = JSON.parse(readFileSync(new URL('page/scripts.json', ROOT), 'utf8'));
const ALL = [...first, ...later, ...recording];
const layerOf = (path) => (path.startsWith('shared/') ? -1 : LAYERS.indexOf(path.split('/')[1]));
const withoutComments = (source) => source.replace(/(?<![\w'"`*])\/\*\*?\s.*?\*\//gs, '').replace(/(^|\s)\/\/ .*/g, '');

/** Each use of a global that is in a later layer, or that loads later. `scripts` is [path, source] in load order. */
function wrongUses(scripts) {
  const code = scripts.map(([path, source]) => ({ path, text: withoutComments(source) }));
  const globals = code.flatMap(({ path, text }, order) =>
    Array.from(text.matchAll(/^(?:const|let|var|class|(?:async )?function) (\w+)/gm), ([, name]) => ({
      name,
      path,
      order,
    })),
  );
  return code.flatMap(({ path, text }, order) =>
    globals
      .filter((global) => global.order > order || layerOf(global.path) > layerOf(path))
      .filter(({ name }) => new RegExp(`(?<![\\w'"]|[^.]\\.)${name}(\\??\\.\\w|[(;])`).test(text))
      .filter(({ name }) => !new RegExp(`(const|class|function) ${name}\\b`).test(text))
      .map((global) => `${path} uses ${global.name} of ${global.path}`),
  );
}

test('every page script is listed once, in a known layer, and each list is in the order of the layers', () => {
  const files = readdirSync(new URL('page', ROOT), { recursive: true }).filter((name) => name.endsWith('.js'));
  const listed = ALL.filter((path) => path.startsWith('page/'));
  assert.deepEqual(listed.toSorted(), files.map((name) => `page/${name.replaceAll('\\', '/')}`).sort());
  assert.deepEqual(
    listed.filter((path) => layerOf(path) < 0),
    [],
  );
  for (const list of [first, later])
    assert.deepEqual(
      list,
      list.toSorted((a, b) => layerOf(a) - layerOf(b)),
    );
});

test('no page script uses a global of a later layer or file', () => {
  assert.deepEqual(wrongUses(ALL.map((path) => [path, readFileSync(new URL(path, ROOT), 'utf8')])), []);
});

test('a use of a later file or layer is found, and a mention in a comment is not', () => {
  const scripts = [
    ['page/core/a.js', 'const A = (() => [...B.all()])();\n/** Unlike C.run. */'],
    ['page/core/b.js', 'var B = { all: () => A.list };'],
    ['page/act/c.js', 'class C {}'],
    ['page/read/d.js', 'const D = new C();'],
  ];
  assert.deepEqual(wrongUses(scripts), [
    'page/core/a.js uses B of page/core/b.js',
    'page/read/d.js uses C of page/act/c.js',
  ]);
});
