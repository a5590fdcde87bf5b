// Kills during writes, and a full disk: config, grants, files and conversations open whole afterwards.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { makeHome } from './support/index.mjs';
import { LONG, seeded } from './support/long.mjs';
import { pipedHost } from './support/pipes.mjs';

const CONFIG = `# ${'My own notes. '.repeat(200)}\nagent = "cursor"\n[agents.cursor]\nbin = "/no/such/agent"\n`;
const grantOf = (number) => ({ rule: 'file-download', origin: `https://site-${number}.example` });
const GRANTS = LONG ? 2000 : 400;
const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');

function prepare(t) {
  const home = makeHome();
  t.after(home.remove);
  home.configure(CONFIG);
  const grants = Array.from({ length: GRANTS }, (_, number) => grantOf(number));
  writeFileSync(join(home.state, 'grants.json'), JSON.stringify({ version: 1, grants }));
  return home;
}

/** A host with the test as its panel. Each request settles with its answer, and never if the host dies first. */
async function panel(t, home, options) {
  let hear;
  const onMessage = ({ op, event }) => op === 'panel' && hear && [hear(event.event ?? event)];
  const host = await pipedHost(home, { ...options, onMessage });
  t.after(() => host.child.kill('SIGKILL'));
  const ask = (request, ...answers) =>
    new Promise((resolve) => {
      hear = (event) => answers.includes(event.type) && resolve(event);
      host.send({ op: 'panel', request });
    });
  const chat = (request, answer) => ask({ type: 'chat', request: { requestId: 'r', ...request } }, answer, 'refused');
  const files = (request, answer) => ask({ type: 'files', request: { transfer: 't', ...request } }, answer, 'failed');
  return {
    host,
    ask,
    chat,
    files,
    block: (name) => ask({ type: 'block', site: `${name}.example` }, 'settings', 'problem'),
    revoke: (number) => ask({ type: 'revoke', grant: grantOf(number) }, 'settings', 'problem'),
    add: (name, text = name.repeat(9000)) =>
      files({ type: 'add', name, bytes: text.length, offset: 0, data: btoa(text) }, 'added'),
    say: (text) => chat({ type: 'send', text, tab: { id: 1 } }, 'accepted'),
  };
}

/** Everything that is stored, as a new host opens it. */
async function stored(t, home, conversationIds = []) {
  const { host, ask, chat, files } = await panel(t, home);
  const { settings } = await ask({ type: 'refresh' }, 'settings');
  assert.equal(settings.broken ?? undefined, undefined);
  assert(readFileSync(join(home.state, 'config.toml'), 'utf8').startsWith(CONFIG));
  assert(!readdirSync(home.state).some((name) => name.includes('damaged')));
  const found = { ...settings, files: [], messages: [] };
  for (const file of (await files({ type: 'list' }, 'listed')).files) {
    const { data } = await files({ type: 'read', fileId: file.fileId, offset: 0 }, 'piece');
    assert.equal(sha256(Buffer.from(data, 'base64')), file.sha256);
    found.files.push(file.name);
  }
  // History lists only the latest.
  const { conversations } = await chat({ type: 'history', query: '' }, 'history');
  for (const id of new Set([...conversationIds, ...conversations.map(({ id }) => id)])) {
    const { conversation } = await chat({ type: 'open', conversationId: id }, 'opened');
    found.messages.push(conversation.items[0].content.text);
  }
  await host.end();
  return found;
}

test('two profiles that are killed while both write lose nothing that they had confirmed', async (t) => {
  const home = prepare(t);
  const random = seeded(3);
  const sure = { blocked: [], revoked: [], files: [], messages: [] };
  const conversationIds = [];
  let [count, revokes] = [0, 0];
  for (let round = 0; round < (LONG ? 50 : 4); round++) {
    const profiles = ['one', 'two'].map(async (profileId) => {
      const { host, block, revoke, add, say } = await panel(t, home, { hello: { profileId } });
      async function writeAll() {
        const [name, grant] = [`n${count++}`, revokes++ % GRANTS];
        if ((await block(name)).type === 'settings') sure.blocked.push(`${name}.example`);
        if ((await revoke(grant)).type === 'settings') sure.revoked.push(grantOf(grant).origin);
        if ((await add(name)).type === 'added') sure.files.push(name);
        const { conversationId } = await say(name);
        if (!conversationId) return;
        sure.messages.push(name);
        conversationIds.push(conversationId);
      }
      await writeAll();
      void (async () => {
        for (;;) await writeAll();
      })();
      await sleep(random() * 150);
      host.child.kill('SIGKILL');
      await host.exited;
    });
    await Promise.all(profiles);
  }
  const found = await stored(t, home, conversationIds);
  for (const kind of ['blocked', 'files', 'messages']) {
    assert(sure[kind].length >= 8, kind);
    for (const item of sure[kind]) assert(found[kind].includes(item), `${kind} has lost ${item}`);
  }
  assert(found.grants.length >= GRANTS - revokes && !found.grants.some(({ origin }) => sure.revoked.includes(origin)));
  t.diagnostic(`${Object.values(sure).flat().length} confirmed writes`);
});

test('on a full disk each write fails aloud, the pause switch still holds, and nothing is lost', async (t) => {
  const home = prepare(t);
  const roomy = await panel(t, home);
  await roomy.add('kept');
  await roomy.say('kept');
  await roomy.host.end();
  const before = await stored(t, home);

  // With a limit on a file's size, writes fail at once or half way, as they do on a full disk.
  for (const blocks of [0, 1]) {
    const { host, ask, block, revoke, add, say } = await panel(t, home, {
      before: `trap '' XFSZ; ulimit -f ${blocks}`,
    });
    const settled = () => ask({ type: 'files', request: { type: 'list' } }, 'listed');
    assert.match((await block('new')).message, /config\.toml could not be written/);
    await settled();
    assert.match((await revoke(1)).message, /grants\.json could not be written/);
    assert.equal((await add('new')).type, 'failed');
    assert.equal((await say('new '.repeat(1000))).type, 'refused');
    const client = await home.client();
    assert.equal((await ask({ type: 'pause', paused: true }, 'settings')).settings.paused, true);
    await client.fails('PAUSED', 'page_listTabs');
    await ask({ type: 'pause', paused: false }, 'settings');
    const listed = client.ok('page_listTabs');
    host.answer((await host.next({ op: 'call' })).id);
    await listed;
    assert.equal(await host.end(), 0);
    assert.deepEqual(await stored(t, home), before);
  }
});
