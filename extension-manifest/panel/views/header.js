// The top bar, and the notices: the link, the pause, a broken config and the last thing that went wrong.

import { newConversation } from '../chat.js';
import { fill, fillSentence, onClick, part } from '../dom.js';
import { tell } from '../host.js';
import { dispatch, watch } from '../state.js';
import { mountLink } from './link.js';

export function mountHeader() {
  const drawLink = mountLink();
  const pause = part(document, '#pause', HTMLInputElement);
  pause.addEventListener('change', () => tell({ type: 'pause', paused: pause.checked }));
  onClick(document, '#new', () => {
    newConversation();
    dispatch({ op: 'view', view: 'main' });
    part(document, '#message').focus();
  });

  watch(['link', 'settings', 'problem'], ({ link, settings }) => {
    const known = link.state === 'connected' ? settings : null;
    drawLink(link);
    pause.disabled = !known;
    pause.checked = settings?.paused ?? false;
    pause.ariaChecked = String(pause.checked);
    part(document, '#paused').hidden = !known?.paused;
    const broken = part(document, '#broken');
    broken.hidden = !known?.broken;
    fillSentence(part(broken, '.cause'), known?.broken?.message);
  });

  const box = part(document, '#problem');
  onClick(box, 'button', () => dispatch({ op: 'problem', problem: null }));
  watch(['problem'], ({ problem }) => {
    box.hidden = !problem;
    fill(box, '.code', problem?.code);
    fillSentence(part(box, '.cause'), problem?.message);
  });
}
