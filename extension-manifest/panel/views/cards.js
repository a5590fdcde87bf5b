// Approval cards. They stand above the message box in every view, where a growing conversation does not move them.

/** @import { Card, Choice, Fact } from '../../shared/protocol.js' */
import { RULES } from '../../shared/rules.js';
import { announce, fill, fromTemplate, keyedList, onClick, part } from '../dom.js';
import { tell } from '../host.js';
import { remind } from '../port.js';
import { watch } from '../state.js';
import { briefly, exactly } from '../words.js';

/** Long enough to outlast a double click, and a click that was already on its way to something else. */
const SETTLE_MS = 500;
/** A card goes as soon as the host has its answer. One that stays can be answered again. */
const ANSWERED_MS = 3000;

const dock = part(document, '#cards');
/** @type {WeakMap<Element, number>} */
const places = new WeakMap();
/** @type {WeakMap<Element, () => void>} */
const holds = new WeakMap();

/**
 * Disables a card's buttons for a while.
 * @param {Element} element
 * @param {number} ms
 */
function hold(element, ms) {
  /** @param {boolean} disabled */
  const set = (disabled) => {
    for (const button of element.querySelectorAll('button')) button.disabled = disabled;
  };
  // A disabled button would drop the keyboard's place.
  if (element instanceof HTMLElement && element.querySelector('button:focus')) element.focus({ preventScroll: true });
  set(true);
  holds.get(element)?.();
  holds.set(
    element,
    remind(ms, () => set(false)),
  );
}

/**
 * Measured from the bottom, since the browser's own bars come and go at the top and move nothing on the screen.
 * @param {Element} element
 */
function placeOf(element) {
  return innerHeight - element.getBoundingClientRect().bottom;
}

/** Holds each card that is new or has moved. */
function holdMoved() {
  for (const element of dock.children) {
    const place = placeOf(element);
    if (!(Math.abs(place - (places.get(element) ?? Number.NaN)) < 2)) hold(element, SETTLE_MS);
    places.set(element, place);
  }
}

/** @param {Fact} fact */
function createFact({ label, value }) {
  const element = fromTemplate('fact');
  const text = exactly(value);
  const lines = text.split('\n').length;
  fill(element, '.label', label);
  // A long value scrolls, so say how much there is: blank lines must not hide the end of a script.
  const extent = lines > 5 ? `${lines} lines` : text.length > 200 ? `${text.length} characters` : null;
  fill(element, '.extent', extent);
  Object.assign(part(element, '.quoted'), { textContent: text }, extent && { tabIndex: 0 });
  return element;
}

/** @param {Card} card */
function createCard(card) {
  const element = fromTemplate('card');
  fill(element, '.client', briefly(card.client, 40) || 'An agent');
  fill(element, '.asks', RULES[card.rule].asks);
  fill(element, '.origin', card.origin);
  part(element, '.facts').append(...card.facts.map(createFact));
  const short = card.facts.every(({ label, value }) => label.length + value.length <= 34 && !value.includes('\n'));
  part(element, '.facts').classList.toggle('short', short);
  part(element, 'h2').id = `card-${card.id}`;
  element.setAttribute('aria-labelledby', `card-${card.id}`);
  for (const choice of /** @type {Choice[]} */ (['allow', 'always', 'deny'])) {
    onClick(element, `.${choice}`, (event) => {
      if (!event.isTrusted) return;
      tell({ type: 'answer', card: card.id, choice });
      hold(element, ANSWERED_MS);
    });
  }
  if (card.remember === 'never') part(element, '.always').remove();
  if (card.remember !== 'connection') part(element, '.lasts').remove();
  announce(`Approval needed: ${RULES[card.rule].name}. Press Alt+A to go to it.`);
  return element;
}

export function mountCards() {
  const draw = keyedList(dock, { key: (/** @type {Card} */ card) => card.id, create: createCard });
  const focusCard = () => part(document, dock.children.length ? '#cards > *' : '#message').focus();
  watch(['cards'], ({ cards }) => {
    const hadFocus = dock.contains(document.activeElement);
    draw(cards);
    dock.hidden = !cards.length;
    fill(document, '#waiting', cards.length > 1 ? `${cards.length} requests are waiting for you` : null);
    if (!cards.length) announce('');
    if (hadFocus && !dock.contains(document.activeElement)) focusCard();
    holdMoved();
  });
  // The person's own scrolling is not a move.
  dock.addEventListener('scroll', () => {
    for (const element of dock.children) places.set(element, placeOf(element));
  });
  // Anything else that takes room can push a card aside.
  const observer = new ResizeObserver(holdMoved);
  for (const neighbour of document.body.children) observer.observe(neighbour);
  addEventListener('keydown', (event) => {
    if (!event.altKey || event.code !== 'KeyA' || event.ctrlKey || !dock.children.length) return;
    event.preventDefault();
    focusCard();
  });
}
