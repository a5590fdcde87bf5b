// The real host with no browser, spoken to as the panel does, for faults that need many hosts or exact timing.

import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { BINARY, until } from '../support/index.mjs';

/** `under` is a command that the host is started by. */
export function startHost(home, under = []) {
  const [program, ...args] = [...under, BINARY, 'chrome-extension://test/'];
  const child = spawn(program, args, { env: home.env, stdio: ['pipe', 'pipe', 'ignore'] });
  const exited = once(child, 'exit');
  const events = [];
  let [unread, chunks] = [Buffer.alloc(0), ''];
  child.stdout.on('data', (bytes) => {
    unread = Buffer.concat([unread, bytes]);
    while (unread.length >= 4 && unread.length >= 4 + unread.readUInt32LE()) {
      const end = 4 + unread.readUInt32LE();
      let message = JSON.parse(unread.subarray(4, end));
      unread = unread.subarray(end);
      if (message.op === 'chunk') {
        chunks += message.data;
        if (!message.last) continue;
        [message, chunks] = [JSON.parse(chunks), ''];
      }
      if (message.event?.type === 'chat') events.push(message.event.event);
    }
  });
  function write(message) {
    const frame = Buffer.from(`....${JSON.stringify(message)}`);
    frame.writeUInt32LE(frame.length - 4);
    child.stdin.write(frame);
  }
  write({ op: 'hello', protocol: 1, profileId: randomUUID(), browser: 'Test' });

  const host = {
    pid: child.pid,
    events,
    tell: (request) => write({ op: 'panel', request: { type: 'chat', request } }),
    ask(request) {
      const requestId = randomUUID();
      host.tell({ requestId, ...request });
      return until(() => events.find((event) => event.requestId === requestId), `an answer to ${request.type}`);
    },
    send: (text, conversationId) => host.ask({ type: 'send', text, conversationId, tab: { id: 1, url: '' } }),
    /** The latest content of that kind in an accepted turn, once there is one. */
    seen: ({ run }, kind) =>
      until(
        () => events.findLast(({ item }) => item?.run === run && item.content.kind === kind)?.item.content,
        kind,
        90_000,
      ),
    async contents(conversationId) {
      return (await host.ask({ type: 'open', conversationId })).conversation.items.map((item) => item.content);
    },
    kill: () => child.kill('SIGKILL') && exited,
  };
  return host;
}
