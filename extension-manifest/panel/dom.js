// The few DOM helpers that the views share. Nothing in the panel parses markup: outside text only becomes text nodes.

import { sentence } from './words.js';

/**
 * The element that the markup must hold.
 * @template {Element} [T=HTMLElement]
 * @param {ParentNode} root
 * @param {string} selector
 * @param {new () => T} [type]
 * @returns {T}
 */
export function part(root, selector, type) {
  const found = root.querySelector(selector);
  if (!(found instanceof (type ?? HTMLElement))) throw new Error(`The panel's markup lacks ${selector}.`);
  return /** @type {T} */ (found);
}

/** @param {string} name */
export function fromTemplate(name) {
  const { content } = part(document, `#${name}-template`, HTMLTemplateElement);
  return document.importNode(part(content, '*'), true);
}

/**
 * Sets a part's text, and hides the part while there is none. Equal text is left alone, to keep a selection in it.
 * @param {ParentNode} root
 * @param {string} selector
 * @param {string | null | undefined} text
 */
export function fill(root, selector, text) {
  const element = part(root, selector);
  if (element.textContent !== (text ?? '')) element.textContent = text ?? '';
  element.hidden = !text;
  return element;
}

/**
 * Writes one of our own sentences, in which a command stands between backticks.
 * @param {HTMLElement} element
 * @param {string | null | undefined} message
 */
export function fillSentence(element, message) {
  element.hidden = !message;
  const pieces = sentence(message ?? '').split('`');
  if (element.textContent === pieces.join('')) return;
  element.replaceChildren(
    ...pieces.map((text, index) =>
      index % 2 ? Object.assign(document.createElement('code'), { textContent: text }) : text,
    ),
  );
}

/**
 * @param {ParentNode} root
 * @param {string} selector
 * @param {(event: MouseEvent) => void} listener
 */
export function onClick(root, selector, listener) {
  const button = part(root, selector, HTMLButtonElement);
  button.addEventListener('click', listener);
  return button;
}

/**
 * Makes a button copy some text, and say for a moment that it did.
 * @param {HTMLElement} button
 * @param {() => string} text
 */
export function copies(button, text) {
  button.addEventListener('click', async () => {
    const copied = await navigator.clipboard.writeText(text()).then(
      () => true,
      () => false,
    );
    button.textContent = copied ? 'Copied' : 'Could not copy';
    setTimeout(() => button.replaceChildren('Copy'), 1500);
  });
}

/**
 * Makes a button that destroys something ask first. The second press does it.
 * @param {HTMLElement} button
 * @param {string} what
 * @param {() => void} destroy
 */
export function deletes(button, what, destroy) {
  /** @param {boolean} asking */
  const show = (asking) => {
    button.classList.toggle('asking', asking);
    button.ariaLabel = asking ? `Delete for good: ${what}` : `Delete ${what}`;
  };
  show(false);
  button.addEventListener('click', () => (button.classList.contains('asking') ? destroy() : show(true)));
  button.addEventListener('blur', () => show(false));
}

/**
 * Keeps a parent's children in step with a list. An element lives as long as its key, so focus, selection and open
 * details survive, and it is drawn again only when its item is another object.
 * @template T
 * @param {HTMLElement} parent
 * @param {{key: (item: T) => unknown, create: (item: T) => HTMLElement, draw?: (element: HTMLElement, item: T) => void}} how
 * @returns {(items: readonly T[]) => void}
 */
export function keyedList(parent, { key, create, draw }) {
  /** @type {Map<unknown, {element: HTMLElement, item?: T}>} */
  const shown = new Map();
  return (items) => {
    const wanted = new Map(items.map((item) => [key(item), item]));
    for (const [id, { element }] of shown) {
      if (wanted.has(id)) continue;
      element.remove();
      shown.delete(id);
    }
    let next = parent.firstElementChild;
    for (const [id, item] of wanted) {
      const entry = shown.get(id) ?? { element: create(item) };
      if (entry.item !== item) draw?.(entry.element, item);
      shown.set(id, { element: entry.element, item });
      if (entry.element === next) next = next.nextElementSibling;
      else parent.insertBefore(entry.element, next);
    }
  };
}

/**
 * Keeps a scrolling box at its end as it grows or shrinks, unless the person has scrolled up.
 * @param {HTMLElement} box
 * @returns {(force?: boolean) => void} Call it after drawing.
 */
export function followEnd(box) {
  let following = true;
  let top = 0;
  let due = false;
  const follow = () => {
    due = false;
    if (!following) return;
    box.scrollTop = box.scrollHeight;
    top = box.scrollTop;
  };
  box.addEventListener('scroll', () => {
    if (box.scrollHeight - box.scrollTop - box.clientHeight < 24) following = true;
    else if (box.scrollTop < top) following = false;
    top = box.scrollTop;
  });
  new ResizeObserver(follow).observe(box);
  // Once a frame: a layout for each of a burst of calls would keep a card waiting behind them.
  return (force = false) => {
    following ||= force;
    if (!due) requestAnimationFrame(follow);
    due = true;
  };
}

/**
 * Says something to a screen reader alone.
 * @param {string} words
 * @param {string} [more] Text that is on the page too. It is added where that takes no second copy in the page.
 */
export function announce(words, more) {
  if (more) /** @type {{ariaNotify?: (text: string) => void}} */ (document).ariaNotify?.(more);
  part(document, '#announcer').replaceChildren(words);
}
