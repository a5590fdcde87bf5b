// Earlier conversations, to search, open and delete.

/** @import { ChatSummary } from '../../shared/protocol.js' */
import { openConversation } from '../chat.js';
import { deletes, fill, fromTemplate, keyedList, onClick, part } from '../dom.js';
import { askChat, report } from '../host.js';
import { dispatch, state, watch } from '../state.js';
import { briefly, when } from '../words.js';

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} closed
 */
export function mountHistory(root, closed) {
  const query = part(root, 'input', HTMLInputElement);
  const draw = keyedList(part(root, 'ul'), {
    key: (/** @type {ChatSummary} */ summary) => summary.id,
    create({ id, title }) {
      const element = fromTemplate('summary');
      onClick(element, '.open', () => open(id).catch(report));
      deletes(part(element, '.delete'), briefly(title), () => remove(id).catch(report));
      return element;
    },
    draw(element, { id, title, excerpt, updatedAt }) {
      fill(element, '.name', briefly(title));
      fill(element, '.time', when(updatedAt));
      fill(element, '.meta', briefly(excerpt, 160));
      part(element, '.open').ariaCurrent = String(id === state.conversation?.id);
    },
  });

  /** @param {string} id */
  async function open(id) {
    await openConversation(id);
    dispatch({ op: 'view', view: 'main' });
    part(document, '#message').focus();
  }

  /** @param {string} conversationId */
  async function remove(conversationId) {
    await askChat({ type: 'delete', requestId: crypto.randomUUID(), conversationId });
    query.focus();
    await search();
  }

  async function search() {
    const { value } = query;
    const answer = await askChat({ type: 'history', requestId: crypto.randomUUID(), query: value.toWellFormed() });
    if (answer.type !== 'history' || value !== query.value) return;
    draw(answer.conversations);
    const none = value.trim() ? 'No conversation has those words.' : 'Your conversations will be kept here.';
    fill(root, '.none', answer.conversations.length ? null : none);
  }

  let typing = 0;
  query.addEventListener('input', () => {
    clearTimeout(typing);
    typing = setTimeout(() => search().catch(report), 120);
  });
  query.focus();
  watch(['link'], ({ link }) => link.state === 'connected' && search().catch(report), closed);
}
