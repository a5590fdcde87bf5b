// The message box, with Send and Stop.

import { sendMessage } from '../chat.js';
import { fill, onClick, part } from '../dom.js';
import { report, tell } from '../host.js';
import { isLive, unreadiness } from '../reducer.js';
import { state, watch } from '../state.js';
import { onServedSite } from '../tab.js';
import { dotted } from '../words.js';
import { attached, mountAttachments } from './attachments.js';

const form = part(document, '#composer', HTMLFormElement);
const box = part(form, '#message', HTMLTextAreaElement);
const send = part(form, '#send', HTMLButtonElement);
const stop = onClick(form, '#stop', () => tell({ type: 'stop' }));
/** An unsent message outlives its panel, until the browser closes. */
const DRAFT = `draft${location.search}`;
let sending = false;

function draw() {
  const { link, conversation, rows, cards, agents, chosen } = state;
  const offline = link.state !== 'connected';
  send.disabled = offline || sending || !conversation || !!conversation.running || attached().uploading;
  // Stop stays pressable when all looks quiet: a run in another conversation may be between two calls.
  stop.disabled = offline;
  stop.classList.toggle('busy', !!conversation?.running || cards.length > 0 || rows.some(isLive));
  part(form, '#attach', HTMLButtonElement).disabled = offline;
  part(form, '#pick', HTMLButtonElement).disabled = offline;
  const agent = agents.find(({ name }) => name === chosen);
  fill(form, '#agent .name', agent ? dotted(agent.label, agent.model) : 'Choose');
  fill(form, '#agent .beta', agent?.beta ? 'beta' : null);
  part(form, '#agent').classList.toggle('unready', !!unreadiness(state));
}

function saveDraft() {
  chrome.storage.session.set({ [DRAFT]: box.value }).catch(console.warn);
}

/** The text stays in the box until the host has stored it, so a refusal or a lost link loses nothing. */
async function submit() {
  const typed = box.value;
  const { pick, fileIds, clear } = attached();
  if (send.disabled || !typed.trim()) return box.focus();
  sending = true;
  box.focus();
  draw();
  try {
    await sendMessage({ text: typed.toWellFormed(), pick, fileIds });
    if (box.value.startsWith(typed)) box.value = box.value.slice(typed.length);
    saveDraft();
    clear();
  } catch (error) {
    report(error);
  }
  sending = false;
  draw();
}

export function mountComposer() {
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    submit();
  });
  box.addEventListener('keydown', (event) => {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    submit();
  });
  box.addEventListener('input', saveDraft);
  chrome.storage.session.get(DRAFT).then(({ [DRAFT]: draft }) => {
    if (!box.value && typeof draft === 'string') box.value = draft;
  });
  onServedSite((site) => {
    box.placeholder = site ? `Ask about ${site}` : 'Ask your agent';
  });
  mountAttachments(draw);
  watch(['link', 'conversation', 'rows', 'cards', 'agents', 'chosen'], draw);
}
