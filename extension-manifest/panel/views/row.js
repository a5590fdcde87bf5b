// One call, in plain words, as the timeline and the conversation both draw it.

/** @import { Code, Row } from '../../shared/protocol.js' */
import { fill, fromTemplate, part } from '../dom.js';
import { isLive } from '../reducer.js';
import { argumentLines, briefly, dotted, duration, elapsed, exactly, sentence } from '../words.js';

const OUTCOMES = {
  running: 'Working',
  asking: 'Waiting for your answer',
  waiting: 'Waiting',
  done: 'Done',
  failed: 'Failed',
  withdrawn: 'Withdrawn',
};

/** What the person chose is no fault, and is not drawn as one. @type {Partial<Record<Code, string>>} */
const CHOSEN = {
  DECLINED: 'Declined by you',
  CANCELLED: 'Cancelled by you',
  PICK_CANCELLED: 'Nothing picked',
  PAUSED: 'Refused while paused',
  BLOCKED: 'Blocked by your settings',
};

/** Verbs that cannot stand alone, for a call that has not reached its page. */
const DANGLING = /^(Open|Read)$| (to|of|into)$| .+ in$/;

/** @type {WeakMap<Element, Row>} */
const rows = new WeakMap();

export function createRow() {
  const element = fromTemplate('row');
  part(element, 'details').addEventListener('toggle', () => drawDetails(element));
  return element;
}

/**
 * @param {HTMLElement} element
 * @param {Row} row
 */
export function drawRow(element, row) {
  rows.set(element, row);
  const chosen = row.code && CHOSEN[row.code];
  drawState(element, chosen ? 'withdrawn' : row.state);
  fill(element, '.verb', !row.subject && DANGLING.test(row.verb) ? `${row.verb} a page` : row.verb);
  fill(element, '.subject', row.subject && briefly(row.subject, 60));
  fill(element, '.site', row.site && `on ${row.site}`);
  fill(element, '.client', briefly(row.client, 40));
  const progress = isLive(row) && row.state !== 'asking' && row.message;
  fill(element, '.outcome', chosen || dotted(progress || OUTCOMES[row.state], row.code));
  drawTime(element);
  drawDetails(element);
}

/**
 * @param {HTMLElement} element
 * @param {Row['state']} state
 */
export function drawState(element, state) {
  element.dataset.state = state;
  part(element, 'use', SVGUseElement).setAttribute('href', `symbols.svg#${state}`);
}

/** @param {Element} element */
function drawTime(element) {
  const row = rows.get(element);
  if (!row) return;
  const soFar = Date.now() - row.startedAt;
  fill(
    element,
    '.time',
    isLive(row) ? (soFar >= 1000 ? elapsed(soFar) : null) : row.ms === null ? null : duration(row.ms),
  );
}

/**
 * Details exist only while they are open, which keeps a long timeline light.
 * @param {HTMLElement} element
 */
function drawDetails(element) {
  const row = rows.get(element);
  const details = part(element, 'details', HTMLDetailsElement);
  if (!row || !details.open) return details.querySelector('.more')?.remove();
  const more = details.querySelector('.more') ?? details.appendChild(fromTemplate('row-details'));
  fill(more, '.why', isLive(row) ? null : row.message && sentence(row.message));
  fill(more, '.tool', dotted(row.tool, row.code, new Date(row.startedAt).toLocaleTimeString()));
  fill(more, '.quoted', exactly(argumentLines(row.args)));
}

/** Moves on the clock of every call that is still going. */
export function tickRows() {
  const live = '.row:is([data-state=running], [data-state=asking], [data-state=waiting])';
  for (const element of document.querySelectorAll(live)) drawTime(element);
}
