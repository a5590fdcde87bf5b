import assert from 'node:assert/strict';
import { test } from 'node:test';
import { FileChooserHold } from '../../extension-manifest/worker/browser/file-chooser.js';

function holdOn(t) {
  t.mock.timers.enable({ apis: ['setTimeout'] });
  const sent = [];
  const send = async (_, { enabled }) => sent.push(enabled);
  return { hold: new FileChooserHold({ send }), sent, wait: () => t.mock.timers.tick(100) };
}

test('file choosers are given back soon after an action, and held again for the next', (t) => {
  const { hold, sent, wait } = holdOn(t);
  for (const action of [{}, {}]) {
    hold.take(action);
    hold.take(action);
    wait();
    assert.equal(sent.at(-1), true);
    hold.release(action);
    hold.release(action);
    wait();
  }
  assert.deepEqual(sent, [true, false, true, false]);
});

test('an action that ends does not give them back under another', (t) => {
  const { hold, sent, wait } = holdOn(t);
  const [first, next, overlapping] = [{}, {}, {}];
  hold.take(first);
  hold.release(first);
  hold.take(next);
  hold.take(overlapping);
  hold.release(next);
  wait();
  assert.deepEqual(sent, [true]);
  hold.release(overlapping);
  wait();
  assert.deepEqual(sent, [true, false]);
});
