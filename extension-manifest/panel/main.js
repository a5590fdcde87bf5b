// Starts the panel: mounts the views, and asks the host for what they show each time that the link comes up.

import { newConversation, openConversation } from './chat.js';
import { report, tell } from './host.js';
import { connect, listen, post } from './port.js';
import { dispatch, state } from './state.js';
import { mountCards } from './views/cards.js';
import { mountComposer } from './views/composer.js';
import { mountConversation } from './views/conversation.js';
import { mountEmpty } from './views/empty.js';
import { mountHeader } from './views/header.js';
import { mountSheets } from './views/sheets.js';
import { mountTimeline } from './views/timeline.js';

async function catchUp() {
  tell({ type: 'refresh' });
  tell({ type: 'chat', request: { type: 'agents' } });
  const { conversation } = state;
  if (conversation && !conversation.id) return;
  try {
    await openConversation(conversation?.id ?? undefined);
  } catch (error) {
    if (state.link.state !== 'connected') return;
    newConversation();
    report(error);
  }
}

function reportVisible() {
  post({ op: 'visible', visible: !document.hidden });
}

mountHeader();
mountTimeline();
mountConversation();
mountEmpty();
mountSheets();
mountComposer();
mountCards();

listen((message) => {
  dispatch(message);
  if (message.op === 'link' && message.link.state === 'connected') catchUp();
});
document.addEventListener('visibilitychange', reportVisible);
// The person may have edited config.toml meanwhile.
addEventListener('focus', () => tell({ type: 'refresh' }));
connect('panel', reportVisible);
