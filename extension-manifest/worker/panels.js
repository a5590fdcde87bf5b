// The ports of the open panels, and the relay between them and the host.

/** @import { FromPanel, ToPanel } from '../shared/panel-link.js' */
/** @import { Card } from '../shared/protocol.js' */
import { WELCOME } from '../shared/build.js';
import { signalCards } from './attention.js';
import { linkState, onHost, onLinkChange, reconnect, send } from './link.js';

/** @typedef {{port: chrome.runtime.Port, visible: boolean}} Panel */

/** @type {Set<Panel>} */
const panels = new Set();
/** Kept here as well as in the host, for the badge and for a panel that opens later. @type {Card[]} */
let cards = [];

/**
 * A content script can connect too, and has our id. Its origin is the site's.
 * @param {chrome.runtime.MessageSender | undefined} sender
 */
function isOurPage(sender) {
  return sender?.origin === location.origin && sender.url?.startsWith(chrome.runtime.getURL('panel/')) === true;
}

/**
 * @param {chrome.runtime.Port} port
 * @param {ToPanel} message
 */
function post(port, message) {
  try {
    port.postMessage(message);
  } catch {
    // The page has closed, and its disconnect event is on the way.
  }
}

/** @param {ToPanel} message */
function broadcast(message) {
  for (const { port } of panels) post(port, message);
}

function signal() {
  signalCards(
    cards,
    [...panels].some((panel) => panel.visible),
  );
}

/** @param {Card[]} waiting */
function showCards(waiting) {
  cards = waiting;
  broadcast({ op: 'cards', cards });
  signal();
}

function reportWatched() {
  send({ op: 'watched', watched: panels.size > 0 });
}

/**
 * @param {Panel} panel
 * @param {FromPanel} message
 */
function receive(panel, message) {
  switch (message.op) {
    case 'host':
      return send({ op: 'panel', request: message.request });
    case 'reconnect':
      return reconnect();
    case 'visible':
      panel.visible = message.visible;
      return signal();
    case 'remind':
      return setTimeout(() => post(panel.port, { op: 'reminder', id: message.id }), message.ms);
  }
}

/** @param {chrome.runtime.Port} port */
function servePanel(port) {
  /** @type {Panel} */
  const panel = { port, visible: false };
  panels.add(panel);
  port.onMessage.addListener((message) => void receive(panel, message));
  port.onDisconnect.addListener(() => {
    panels.delete(panel);
    reportWatched();
    signal();
  });
  reportWatched();
  post(port, { op: 'link', link: linkState() });
  post(port, { op: 'cards', cards });
}

/** The welcome pages, which only want the link's state. @type {Set<chrome.runtime.Port>} */
const onlookers = new Set();

/** @param {chrome.runtime.Port} port */
function serveOnlooker(port) {
  onlookers.add(port);
  port.onMessage.addListener((/** @type {FromPanel} */ message) => message.op === 'reconnect' && reconnect());
  port.onDisconnect.addListener(() => onlookers.delete(port));
  post(port, { op: 'link', link: linkState() });
}

chrome.runtime.onConnect.addListener((port) => {
  if (port.name !== 'panel' && port.name !== 'link') return;
  if (!isOurPage(port.sender)) port.disconnect();
  else if (port.name === 'panel') servePanel(port);
  else serveOnlooker(port);
});

chrome.runtime.onInstalled.addListener(({ reason }) => {
  if (WELCOME && reason === 'install') chrome.tabs.create({ url: 'panel/welcome.html' });
});

onHost('cards', (message) => showCards(message.cards));
onHost('panel', ({ event }) => broadcast({ op: 'host', event }));
onLinkChange(() => {
  const link = linkState();
  if (link.state === 'connected') reportWatched();
  else showCards([]);
  broadcast({ op: 'link', link });
  for (const port of onlookers) post(port, { op: 'link', link });
});

// The badge and the notification outlive the worker that set them.
signal();
