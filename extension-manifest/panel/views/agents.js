// The chooser: which agent CLI carries out a request, on which model, and what to do when it is not ready.

/** @import { AgentInfo } from '../../shared/protocol.js' */
import { fill, fillSentence, fromTemplate, keyedList, onClick, part } from '../dom.js';
import { askChat, report, tell } from '../host.js';
import { state, watch } from '../state.js';

/** @param {AgentInfo} agent */
function readiness({ installed, signedIn }) {
  if (!installed) return { tone: 'absent', words: 'Not installed' };
  if (signedIn === false) return { tone: 'unready', words: 'Signed out' };
  return { tone: 'ready', words: signedIn ? 'Signed in' : 'Installed' };
}

/**
 * @param {string} agent
 * @param {string} [model]
 */
function choose(agent, model) {
  askChat({ type: 'choose', requestId: crypto.randomUUID(), agent, model }).catch(report);
}

/** @param {AgentInfo} agent */
function createAgent({ name }) {
  const element = fromTemplate('agent');
  part(element, '[type=radio]').addEventListener('change', () => choose(name));
  const model = part(element, '.model input', HTMLInputElement);
  part(element, 'datalist').id = `models-${name}`;
  model.setAttribute('list', `models-${name}`);
  model.addEventListener('change', () => choose(name, model.value.trim().toWellFormed()));
  return element;
}

/**
 * @param {HTMLElement} element
 * @param {AgentInfo} agent
 */
function drawAgent(element, agent) {
  const chosen = agent.name === state.chosen;
  const { tone, words } = readiness(agent);
  part(element, '[type=radio]', HTMLInputElement).checked = chosen;
  fill(element, '.name', agent.label);
  fill(element, '.beta', agent.beta ? 'beta' : null);
  fill(element, '.readiness', words).dataset.tone = tone;
  fillSentence(part(element, '.fix'), chosen || agent.installed ? agent.fix : null);
  part(element, '.model').hidden = !chosen || !agent.installed;
  const model = part(element, '.model input', HTMLInputElement);
  if (model !== document.activeElement) model.value = agent.model ?? '';
  part(element, 'datalist').replaceChildren(...agent.models.map((name) => new Option(name)));
}

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} closed
 */
export function mountAgents(root, closed) {
  const draw = keyedList(part(root, '[role=radiogroup]'), {
    key: (/** @type {AgentInfo} */ agent) => agent.name,
    create: createAgent,
    draw: drawAgent,
  });
  const look = () => tell({ type: 'chat', request: { type: 'agents' } });
  onClick(root, '.again', look);
  // Fresh entries, so that a choice that was refused goes back to the one in force.
  const listed = () => state.agents.map((agent) => ({ ...agent })).sort((a, b) => +b.installed - +a.installed);
  watch(['agents', 'chosen', 'problem'], () => draw(listed()), closed);
  look();
}
