// A bare DevTools client: the tests' own eyes and hands. Playwright would dismiss dialogs and fake a tab's focus.
import { EventEmitter, once } from 'node:events';
import WebSocket from 'ws';

export async function connectCdp(url) {
  const socket = new WebSocket(url, { perMessageDeflate: false });
  await once(socket, 'open');
  const events = new EventEmitter();
  const pending = new Map();
  let lastId = 0;
  socket.on('message', (data) => {
    const { id, result, error, method, params } = JSON.parse(data);
    if (method) events.emit(method, params);
    else if (error) pending.get(id)?.reject(new Error(error.message));
    else pending.get(id)?.resolve(result);
    pending.delete(id);
  });
  socket.on('error', () => {});
  socket.on('close', () => {
    for (const { reject } of pending.values()) reject(new Error('The target has closed'));
  });
  const send = (method, params) =>
    new Promise((resolve, reject) => {
      pending.set(++lastId, { resolve, reject });
      socket.send(JSON.stringify({ id: lastId, method, params }), (error) => error && reject(error));
    });
  async function evaluate(expression, options) {
    const reply = await send('Runtime.evaluate', { expression, returnByValue: true, awaitPromise: true, ...options });
    const thrown = reply.exceptionDetails;
    if (thrown) throw new Error(thrown.exception?.description ?? thrown.text);
    return reply.result.value;
  }
  return { send, evaluate, events, close: () => socket.terminate() };
}
