// Takes a picture of a tab or of one element, with secrets and blocked frames covered.

import { pause, Turns, within } from '../base/async.js';
import { Failure, messageOf } from '../base/failure.js';
import { forbiddenByPolicy } from '../base/restrictions.js';
import { policy } from '../base/sites.js';
import { attachErrors } from '../browser/debugger.js';
/** @import { Picture } from '../../shared/protocol.js' */
/** @import { Box, Target } from '../call/aim.js' */
/** @import { Call } from '../call/call.js' */
/** @import { Session } from '../browser/debugger.js' */
import { boxOf } from '../call/aim.js';
import { docsUnder } from '../call/targets.js';
import { withWholePage } from './whole-page.js';

/** @typedef {{format?: 'jpeg' | 'png' | 'webp', maxLongSide?: number, fullPage?: boolean}} Options */

const QUALITY = 80;
const CAPTURE_MS = 20_000;
const UNDRAWN_MS = 300;
/** `captureVisibleTab` refuses a third call within a second. */
const VISIBLE_TAB_REST_MS = 550;
/** A capture beyond the viewport resizes the page for a moment, which would spoil another. */
const turns = new Turns();

/**
 * Covers what must not be seen until `signal` aborts.
 * @param {Call} call
 * @param {AbortSignal} signal
 */
async function cover(call, signal) {
  const docs = await docsUnder(call, await call.doc());
  const args = { open: docs.map(({ frameId }) => frameId), embeds: policy.blocked.length > 0 };
  for (const doc of docs) doc.ask('cover', args, { signal, patient: true }).catch(() => {});
  await Promise.all(docs.map((doc) => call.ask(doc, 'covered')));
  return docs;
}

/** The viewport of a tab that the debugger cannot enter. @type {(call: Call) => Promise<string>} */
async function captureVisible(call) {
  const { id } = await call.tab();
  /** @param {string} error */
  const refusePolicy = (error) => {
    const forbidden = /screenshot/i.test(error) && forbiddenByPolicy('screenshots', error);
    if (forbidden) throw forbidden;
  };
  refusePolicy(attachErrors.get(id) ?? '');
  const front = async () => {
    const tab = await call.refresh(id);
    if (tab.active) return tab;
    const cause = "the browser's debugger cannot enter this tab, so it can be photographed only while it is in front.";
    throw new Failure('UNSUPPORTED', `${cause} Bring it forward with page_switchTab {"show": true}.`);
  };
  const take = async () => chrome.tabs.captureVisibleTab((await front()).windowId, { format: 'png' });
  const url = await take().catch((error) => {
    refusePolicy(messageOf(error));
    return pause(VISIBLE_TAB_REST_MS * 2).then(take);
  });
  await front();
  return url.slice(url.indexOf(',') + 1);
}

/** @param {string} base64 */
const decode = (base64) => createImageBitmap(new Blob([Uint8Array.fromBase64(base64)]));

/**
 * @param {ImageBitmap} bitmap
 * @param {Box} part in the bitmap's pixels
 * @param {Required<Omit<Options, 'fullPage'>>} options
 */
async function redraw(bitmap, part, { format, maxLongSide }) {
  const scale = Math.min(1, maxLongSide / Math.max(part.width, part.height));
  const [width, height] = [part.width, part.height].map((side) => Math.max(1, Math.round(side * scale)));
  const canvas = new OffscreenCanvas(width, height);
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext('2d'));
  context.imageSmoothingQuality = 'high';
  context.drawImage(bitmap, part.x, part.y, part.width, part.height, 0, 0, width, height);
  const blob = await canvas.convertToBlob({ type: `image/${format}`, quality: QUALITY / 100 });
  return { data: new Uint8Array(await blob.arrayBuffer()).toBase64(), width, height };
}

/**
 * @param {Call} call
 * @param {Session | undefined} session
 * @param {Target | undefined} target
 * @param {Required<Options>} options
 */
async function capture(call, session, target, { fullPage, format, maxLongSide }) {
  const top = await call.doc();
  const box = target && (await boxOf(call, target, true));
  if (box && (box.width < 1 || box.height < 1)) {
    throw new Failure('ACTION_FAILED', 'the element has no area to photograph. Give one around it.');
  }
  // A picture of the viewport needs none of its measures.
  const plain = session && !box && !fullPage ? session.screenshot({ format, quality: QUALITY }) : undefined;
  plain?.catch(() => {});
  const view = await call.ask(top, 'viewport');
  const page = { x: -view.x, y: -view.y, width: view.scrollWidth, height: view.scrollHeight };
  const wanted = box ?? (fullPage ? page : { x: 0, y: 0, width: view.width, height: view.height });
  const [x, y] = [Math.max(wanted.x, 0), Math.max(wanted.y, 0)];
  const width = Math.min(wanted.x + wanted.width, view.width) - x;
  const height = Math.min(wanted.y + wanted.height, view.height) - y;
  const isBeyond = !!session && (wanted.width - width > 1 || wanted.height - height > 1);

  let data;
  if (isBeyond) {
    const zoom = await chrome.tabs.getZoom(top.tabId);
    const scale = Math.min(1, maxLongSide / (Math.max(wanted.width, wanted.height) * view.ratio));
    const [left, above] = [wanted.x + view.x, wanted.y + view.y];
    const clip = { x: left * zoom, y: above * zoom, width: wanted.width * zoom, height: wanted.height * zoom, scale };
    data = await session.screenshot({ format, quality: QUALITY, clip, captureBeyondViewport: true });
  } else data = await (plain ?? session?.screenshot({ format, quality: QUALITY }) ?? captureVisible(call));

  // At a whole ratio the size of a plain picture is known, and decoding it would take a fifth of the call.
  const size = { width: view.width * view.ratio, height: view.height * view.ratio };
  const isPlain = session && !box && !isBeyond && Number.isInteger(view.ratio);
  if (isPlain && Math.max(size.width, size.height) <= maxLongSide)
    return { ...size, data, scale: view.ratio, isPartial: false };

  const bitmap = await decode(data);
  const ratio = bitmap.width / view.width;
  const isCut = !!box && !isBeyond;
  const whole = { x: 0, y: 0, width: bitmap.width, height: bitmap.height };
  const part = isCut ? { x: x * ratio, y: y * ratio, width: width * ratio, height: height * ratio } : whole;
  const isReady = session && !isCut && Math.max(whole.width, whole.height) <= maxLongSide;
  const done = isReady ? { ...whole, data } : await redraw(bitmap, part, { format, maxLongSide });
  bitmap.close();
  const scale = Number((done.width / (isBeyond ? wanted.width : width)).toFixed(3));
  return { ...done, scale, isPartial: !isBeyond && wanted.height - height > 1 };
}

/**
 * Runs `take` while the tab draws, with what must not be seen covered.
 * @template T
 * @param {Call} call
 * @param {{whole: boolean}} wish whether to lay all of the page out first
 * @param {(session: Session | undefined, isWhole: boolean) => Promise<T>} take
 */
export async function whileCovered(call, { whole }, take) {
  const tab = await call.tab();
  const [session] = await Promise.all([call.debug(), call.doc()]);
  // The tab in front draws by itself, unless its window is covered or minimised.
  if (!tab.active || whole) await session?.keepDrawing();
  const undrawn = setTimeout(() => session?.keepDrawing(), UNDRAWN_MS);
  const { ready, leave } = turns.take(tab.id);
  const taken = new AbortController();
  async function covered(isWhole = true) {
    const docs = await cover(call, taken.signal);
    const result = await take(session, isWhole);
    // What replaced a document meanwhile has been neither checked nor covered.
    if (docs.some(({ gone }) => gone))
      throw new Failure('ACTION_FAILED', 'the page navigated under the picture. Try again.');
    return result;
  }
  try {
    await call.race(ready);
    return await (whole && session ? withWholePage(call, session, covered) : covered());
  } finally {
    clearTimeout(undrawn);
    taken.abort();
    leave();
  }
}

/**
 * @param {Call} call
 * @param {Target} [target] by default, the viewport or the full page
 * @param {Options} [options]
 * @returns {Promise<{image: Picture, width: number, height: number, scale: number, isPartial: boolean}>} `scale` is
 * the picture's pixels to one CSS pixel
 */
export async function picture(call, target, { format = 'jpeg', maxLongSide = 1600, fullPage = false } = {}) {
  return whileCovered(call, { whole: fullPage && !target }, async (session, isWhole) => {
    const shot = await call.race(within(capture(call, session, target, { format, maxLongSide, fullPage }), CAPTURE_MS));
    if (!shot)
      throw new Failure('ACTION_FAILED', 'the tab drew no picture. Its window may be minimised: read it as text.');
    const { data, width, height, scale, isPartial } = shot;
    return { image: { mime: `image/${format}`, data }, width, height, scale, isPartial: isPartial || !isWhole };
  });
}
