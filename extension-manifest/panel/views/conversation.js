// The conversation: the person's messages, and the agent's answers with its calls in line.

/** @import { ChatContent, ChatItem, Row } from '../../shared/protocol.js' */
import { continueTurn } from '../chat.js';
import { announce, copies, fill, fillSentence, followEnd, fromTemplate, keyedList, onClick, part } from '../dom.js';
import { report } from '../host.js';
import { watch } from '../state.js';
import { briefly, exactly } from '../words.js';
import { createChip } from './attachments.js';
import { drawMarkdown } from './markdown.js';
import { createRow, drawRow, drawState } from './row.js';

const ENDINGS = {
  done: '',
  stopped: 'You stopped this turn.',
  cutOff: 'This turn was cut off before it finished.',
  failed: 'This turn failed.',
};
const TOOL_STATES = { running: 'Working', done: 'Done', failed: 'Failed' };

/** The Markdown source of each answer, for Copy. @type {WeakMap<Element, string>} */
const sources = new WeakMap();

/** @param {ChatItem} item */
function createItem({ content }) {
  if (content.kind === 'call') return createRow();
  const element = fromTemplate(content.kind);
  if (content.kind === 'answer') copies(part(element, 'button'), () => sources.get(element) ?? '');
  return element;
}

/**
 * @param {HTMLElement} element
 * @param {ChatItem} item
 */
function drawItem(element, { content }) {
  switch (content.kind) {
    case 'message':
      fill(element, '.text', content.text);
      return part(element, '.chips').replaceChildren(
        ...(content.pick ? [createChip('pick', content.pick.label || content.pick.ref)] : []),
        ...content.files.map((file) => createChip('file', file.name)),
      );
    case 'answer':
      sources.set(element, content.text);
      return drawMarkdown(part(element, '.markdown'), content.nodes);
    case 'call':
      return drawRow(element, /** @type {Row} */ (content.row));
    case 'tool':
      drawState(element, content.state);
      fill(element, '.subject', briefly(content.name));
      fill(element, '.outcome', TOOL_STATES[content.state]);
      return fill(element, '.detail', briefly(content.detail, 300));
    case 'notice':
      return element.replaceChildren(content.text);
    case 'end':
      return drawEnd(element, content);
  }
}

/**
 * @param {HTMLElement} element
 * @param {Extract<ChatContent, {kind: 'end'}>} end
 */
function drawEnd(element, { outcome, failure, usage }) {
  element.dataset.outcome = outcome;
  fill(element, '.code', failure?.code);
  fillSentence(part(element, '.cause'), failure?.message ?? ENDINGS[outcome]);
  fill(element, '.quoted', failure?.body && exactly(failure.body));
  fill(element, '.usage', usage && `${usage.input.toLocaleString()} tokens in, ${usage.output.toLocaleString()} out`);
  element.hidden = outcome === 'done' && !usage;
}

/**
 * How a turn ended, for a screen reader, which would stutter through a live region that streams.
 * @param {HTMLElement} section
 */
function lastWords(section) {
  const end = section.querySelector('.end:last-child');
  const source = end?.matches('[data-outcome=done]') ? end.previousElementSibling?.querySelector('.markdown') : end;
  return [...(source?.querySelectorAll('p, li, h1, h2, h3, h4, h5, h6, th, td, pre') ?? [])]
    .filter((block) => !block.parentElement?.closest('.markdown li'))
    .map((block) => block.textContent)
    .join('\n');
}

export function mountConversation() {
  const section = part(document, '#conversation');
  const follow = followEnd(section);
  const draw = keyedList(part(section, 'ol'), {
    key: (/** @type {ChatItem} */ item) => `${item.run} ${item.id} ${item.content.kind}`,
    create: createItem,
    draw: drawItem,
  });
  const carryOn = onClick(section, '#continue', async () => {
    carryOn.disabled = true;
    await continueTurn().catch(report);
    carryOn.disabled = false;
  });

  /** @type {import('../reducer.js').Conversation | null} */
  let before = null;
  watch(['conversation', 'link', 'cards'], ({ conversation, link, cards }) => {
    const items = conversation?.items ?? [];
    const running = conversation?.running;
    const last = items.at(-1)?.content;
    draw(items);
    section.hidden = !items.length;
    part(section, '#working').hidden = !running || cards.some((card) => card.run === running);
    carryOn.hidden = link.state !== 'connected' || !!running || last?.kind !== 'end' || last.outcome === 'done';
    const same = conversation?.id === before?.id;
    if (same && before?.running && !running) announce('The agent’s turn has ended.', lastWords(section));
    follow(!same || (!!running && running !== before?.running));
    before = conversation;
  });
}
