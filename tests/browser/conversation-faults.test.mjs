// Conversations under kills, a full disk and a second profile, on the Cursor stand-in.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, test } from 'node:test';
import { startHost } from './agents/bare-host.mjs';
import { installCursor, writer } from './agents/cursor.mjs';
import { makeHome, until } from './support/index.mjs';

let home;
let cursor;
let hosts;
const start = (under) => hosts[hosts.push(startHost(home, under)) - 1];
beforeEach(() => {
  home = makeHome({ PATH: '' });
  hosts = [];
  cursor = installCursor({
    home: home.dir,
    write: writer(home.dir),
    configure: () => home.configure('agent = "Cursor"'),
  });
});
afterEach(async () => {
  await Promise.all(hosts.map((host) => host.kill()));
  await until(() => cursor.living().length === 0, 'every CLI to end');
  await home.remove();
});

/** Counts aloud until the file `done` appears in the home folder. */
async function counting({ say }) {
  const { existsSync } = await import('node:fs');
  for (let number = 0; !existsSync(`${process.env.HOME}/done`); number++) {
    say(` ${number}${'é'.repeat(20)}`);
    await new Promise((resolve) => setTimeout(resolve, 5));
  }
}
const finish = () => writeFileSync(join(home.dir, 'done'), '');
const countsWithoutGap = (text) =>
  text
    .trim()
    .split(' ')
    .every((word, index) => word === `${index}${'é'.repeat(20)}`);

test('after each kill in mid-answer, the latest conversation opens with all that was shown', async () => {
  cursor.script(counting);
  let [host, id] = [start()];
  for (let round = 1; round <= 4; round++) {
    const turn = await host.send(`Count ${round}`, id);
    id = turn.conversationId;
    await until(async () => (await host.seen(turn, 'answer')).text.length > 170 * round);
    await host.kill();
    const shown = await host.seen(turn, 'answer');
    host = start();
    const contents = await host.contents();
    const [message, answer, end] = contents.slice(-3);
    assert.deepEqual([contents.length, message.text, end.outcome], [3 * round, `Count ${round}`, 'cutOff']);
    assert.ok(answer.text.startsWith(shown.text) && countsWithoutGap(answer.text));
  }
});

test('two profiles write at once, and neither can start a second turn in a conversation', async () => {
  cursor.script(counting);
  const [work, play] = [start(), start()];
  const [first, second] = await Promise.all([work.send('One'), play.send('Two')]);
  await Promise.all([work.seen(first, 'answer'), play.seen(second, 'answer')]);
  for (const host of [work, play]) {
    assert.equal((await host.send('Again', first.conversationId)).failure.code, 'RUN_IN_PROGRESS');
  }
  await play.contents(first.conversationId);
  assert.match((await play.seen(first, 'notice')).text, /another browser profile/);
  finish();
  assert.equal((await play.seen(first, 'end')).outcome, 'done');
  await play.seen(second, 'end');
  for (const turn of [first, second]) {
    const [, answer, end] = await work.contents(turn.conversationId);
    assert.deepEqual([countsWithoutGap(answer.text), end.outcome], [true, 'done']);
  }
});

const canMount = spawnSync('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'none', '/tmp']).status === 0;
test('a full disk refuses a new message, and costs a running turn nothing', { skip: !canMount }, async () => {
  cursor.script(counting);
  const folder = join(home.state, 'conversations');
  mkdirSync(folder);
  const mount = '/bin/mount -t tmpfs -o size=1m none "$0" && exec "$@"';
  const host = start(['/usr/bin/unshare', '-rm', '/bin/sh', '-c', mount, folder]);
  const turn = await host.send('Count');
  const filler = `/proc/${host.pid}/root${folder}/filler`;
  assert.throws(() => writeFileSync(filler, Buffer.alloc(2 << 20)), /ENOSPC/);
  assert.match((await host.seen(turn, 'notice')).text, /cannot be saved: No space left/);
  assert.match((await host.send('Another')).failure.message, /No space left/);
  rmSync(filler);
  finish();
  await host.seen(turn, 'end');
  const contents = await host.contents();
  assert.ok(countsWithoutGap(contents.flatMap(({ kind, text }) => (kind === 'answer' ? text : [])).join('')));
  assert.equal(contents.at(-1).outcome, 'done');
});

test('the chooser finds a CLI with no PATH, says how to sign in, and saves a choice', async () => {
  cursor.behave({ signedIn: false });
  const host = start();
  const latest = (name) =>
    host.events.findLast(({ type }) => type === 'agents').agents.find((agent) => agent.name === name);
  host.tell({ type: 'agents' });
  await until(() => latest('cursor').signedIn === false);
  assert.deepEqual([latest('cursor').installed, latest('cursor').beta], [true, true]);
  assert.match(latest('cursor').fix, /cursor-agent login/);
  assert.equal((await host.ask({ type: 'choose', agent: 'cursor', model: '--yolo' })).failure.code, 'INVALID_INPUT');
  cursor.behave({});
  host.tell({ type: 'choose', requestId: '', agent: 'cursor', model: ' fast ' });
  await until(() => latest('cursor').signedIn && latest('cursor').model === 'fast');
  cursor.script(({ say }) => say('Hello.'));
  await host.seen(await host.send('Hi'), 'end');
  assert.match(cursor.starts().at(-1).args.join(' '), /--model fast --/);
});

test('an empty or huge message, a deleted conversation and an unknown agent are refused, and nothing starts', async () => {
  const host = start();
  const refusal = async (...request) => Object.values((await host.send(...request)).failure).join(': ');
  assert.match(await refusal(' \n'), /^INVALID_INPUT: .*empty/);
  assert.match(await refusal('x'.repeat(100_001)), /^INVALID_INPUT: .*100 KB/);
  assert.match(await refusal('@'.repeat(50_000)), /^INVALID_INPUT: .*100 KB/);
  assert.match(await refusal('Hi', 'abc'), /^INVALID_INPUT: .*no longer exists/);
  home.configure('agent = "curser"');
  assert.match(await refusal('Hi'), /^CONFIG_INVALID: .*config\.toml.*cursor, claude/);
  assert.deepEqual([cursor.starts(), (await host.ask({ type: 'history', query: '' })).conversations], [[], []]);
});
