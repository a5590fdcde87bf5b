// All that the panel knows, and how each message changes it. Pure: no DOM, port or clock.

/** @import { LinkState, MonitorView, ToPanel } from '../shared/panel-link.js' */
/** @import { AgentInfo, Card, ChatEvent, ChatItem, FileInfo, PanelEvent, Row, Settings } from '../shared/protocol.js' */

/**
 * @typedef {'main' | 'history' | 'files' | 'agents' | 'settings'} View
 * @typedef {{message: string, code?: string}} Problem
 * @typedef {{id: string | null, items: ChatItem[], running: string | null}} Conversation A new one has no id.
 *
 * @typedef {object} State
 * @property {LinkState} link
 * @property {Card[]} cards
 * @property {Row[]} rows
 * @property {MonitorView[]} monitors
 * @property {Settings | null} settings
 * @property {Conversation | null} conversation Null until the host has said which is the latest.
 * @property {string[]} pastRuns Those that had ended when the person left their conversation.
 * @property {AgentInfo[]} agents
 * @property {string | null} chosen
 * @property {{files: FileInfo[], usedBytes: number, capBytes: number} | null} store
 * @property {View} view
 * @property {Problem | null} problem
 *
 * @typedef {ToPanel
 *   | {op: 'view', view: View}
 *   | {op: 'problem', problem: Problem | null}
 *   | {op: 'conversation', conversation: Conversation}
 *   | {op: 'turn', conversationId: string, run: string}} Action
 */

const MOST_ROWS = 200;

/** @type {Conversation} */
export const NEW_CONVERSATION = { id: null, items: [], running: null };

/** @type {State} */
export const INITIAL = {
  link: { state: 'connecting' },
  cards: [],
  rows: [],
  monitors: [],
  settings: null,
  conversation: null,
  pastRuns: [],
  agents: [],
  chosen: null,
  store: null,
  view: 'main',
  problem: null,
};

/**
 * @param {State} state
 * @param {Action} action
 * @returns {State}
 */
export function reduce(state, action) {
  switch (action.op) {
    case 'link':
      return action.link.state === 'connected' ? { ...state, link: action.link } : withoutHost(state, action.link);
    case 'cards':
      return { ...state, cards: action.cards };
    case 'monitors':
      return { ...state, monitors: action.monitors };
    case 'host':
      return hostEvent(state, action.event);
    case 'view':
      return { ...state, view: action.view, problem: null };
    case 'problem':
      return { ...state, problem: action.problem };
    case 'conversation':
      return showing(state, action.conversation);
    case 'turn': {
      const items = state.conversation?.id === action.conversationId ? state.conversation.items : [];
      const conversation = { id: action.conversationId, items, running: action.run };
      return { ...state, conversation, view: 'main', problem: null };
    }
    default:
      return state;
  }
}

/**
 * @param {State} state
 * @param {Conversation} conversation
 * @returns {State}
 */
function showing(state, conversation) {
  const ended = state.conversation?.items.flatMap(({ run, content }) => (content.kind === 'end' ? run : [])) ?? [];
  return { ...state, conversation, pastRuns: [...new Set([...state.pastRuns, ...ended])] };
}

/**
 * Cards, calls and runs all end with the host that held them.
 * @param {State} state
 * @param {LinkState} link
 * @returns {State}
 */
function withoutHost(state, link) {
  const conversation = state.conversation && {
    ...state.conversation,
    items: state.conversation.items.map(settled),
    running: null,
  };
  return { ...state, link, cards: [], rows: state.rows.map(interrupted), conversation };
}

/**
 * Why the chosen agent cannot take a request, if that is known.
 * @param {State} state
 */
export function unreadiness({ agents, chosen }) {
  const agent = agents.find(({ name }) => name === chosen);
  if (agent && !agent.installed) return `${agent.label} is not installed.`;
  return agent?.signedIn === false ? `${agent.label} is signed out.` : undefined;
}

/** @param {Row} row */
export function isLive(row) {
  return row.state === 'running' || row.state === 'asking' || row.state === 'waiting';
}

/**
 * @param {Row} row
 * @returns {Row}
 */
function interrupted(row) {
  if (!isLive(row)) return row;
  if (row.state === 'asking') return { ...row, state: 'withdrawn', message: 'The link dropped before you answered.' };
  return { ...row, state: 'failed', code: 'OUTCOME_UNKNOWN', message: 'The link dropped before this call ended.' };
}

/**
 * An item of a turn that is over, which must not look as if it were still going on.
 * @param {ChatItem} item
 * @returns {ChatItem}
 */
export function settled(item) {
  const { content } = item;
  if (content.kind === 'call' && isLive(/** @type {Row} */ (content.row))) {
    return { ...item, content: { ...content, row: interrupted(/** @type {Row} */ (content.row)) } };
  }
  if (content.kind === 'tool' && content.state === 'running') {
    return { ...item, content: { ...content, state: 'failed' } };
  }
  return item;
}

/**
 * @template {{id: number}} T
 * @param {T[]} list
 * @param {T} entry
 */
function upsert(list, entry) {
  const index = list.findLastIndex(({ id }) => id === entry.id);
  return index < 0 ? [...list, entry] : list.with(index, entry);
}

/**
 * @param {State} state
 * @param {PanelEvent} event
 * @returns {State}
 */
function hostEvent(state, event) {
  switch (event.type) {
    case 'rows':
      return { ...state, rows: event.rows };
    case 'row': {
      const rows = upsert(state.rows, event.row);
      return { ...state, rows: rows.filter((row, index) => index >= rows.length - MOST_ROWS || isLive(row)) };
    }
    case 'settings':
      return { ...state, settings: event.settings };
    case 'problem':
      return { ...state, problem: { message: event.message } };
    case 'chat':
      return chatEvent(state, event.event);
    case 'files':
      if (event.event.type === 'listed') return { ...state, store: event.event };
      return event.event.type === 'failed' && !event.event.transfer
        ? { ...state, problem: event.event.failure }
        : state;
    default:
      return state;
  }
}

/**
 * @param {State} state
 * @param {ChatEvent} event
 * @returns {State}
 */
function chatEvent(state, event) {
  const { conversation } = state;
  if (event.type === 'agents') return { ...state, agents: event.agents, chosen: event.chosen };
  if (!conversation || !('conversationId' in event) || event.conversationId !== conversation.id) return state;
  if (event.type === 'deleted') return showing(state, NEW_CONVERSATION);
  if (event.type !== 'item') return state;
  const items = upsert(conversation.items, event.item);
  // A call's row can change once more after its turn has ended, which does not start the turn again.
  const last = items.at(-1);
  const ended = items.some((item) => item.run === last?.run && item.content.kind === 'end');
  return { ...state, conversation: { ...conversation, items, running: last && !ended ? last.run : null } };
}

/**
 * The rows for the timeline: all but those that a conversation draws in line, or has drawn.
 * @param {State} state
 */
export function timelineRows({ rows, conversation, pastRuns }) {
  const runs = new Set(conversation?.items.map((item) => item.run).concat(pastRuns));
  return rows.filter((row) => row.run === null || !runs.has(row.run));
}
