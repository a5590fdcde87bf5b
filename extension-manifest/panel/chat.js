// What the person can do with conversations.

/** @import { ChatPick } from '../shared/protocol.js' */
import { askChat } from './host.js';
import { NEW_CONVERSATION, settled } from './reducer.js';
import { dispatch, state } from './state.js';
import { requireTab } from './tab.js';

/** The last `open`. The answer to an earlier one must not replace what the person has chosen since. */
let opening = '';

/** @param {string} [conversationId] Without it, the latest. */
export async function openConversation(conversationId) {
  const requestId = crypto.randomUUID();
  opening = requestId;
  const answer = await askChat({ type: 'open', requestId, conversationId });
  if (answer.type !== 'opened' || opening !== requestId) return;
  const { id, items, running } = answer.conversation ?? NEW_CONVERSATION;
  const shown = items.map((item) => (item.run === running ? item : settled(item)));
  dispatch({ op: 'conversation', conversation: { id, items: shown, running } });
}

export function newConversation() {
  opening = '';
  dispatch({ op: 'conversation', conversation: NEW_CONVERSATION });
}

/**
 * Resolves once the host has stored the message.
 * @param {{text: string, pick?: ChatPick, fileIds: string[]}} message
 */
export async function sendMessage(message) {
  const conversationId = state.conversation?.id ?? undefined;
  const tab = await requireTab();
  began(await askChat({ type: 'send', requestId: crypto.randomUUID(), conversationId, tab, ...message }));
}

export async function continueTurn() {
  const conversationId = state.conversation?.id;
  if (!conversationId) return;
  began(await askChat({ type: 'continue', requestId: crypto.randomUUID(), conversationId, tab: await requireTab() }));
}

/** @param {import('../shared/protocol.js').ChatEvent} answer */
function began(answer) {
  if (answer.type === 'accepted') dispatch({ op: 'turn', conversationId: answer.conversationId, run: answer.run });
}
