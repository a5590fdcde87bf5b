// What stands in the feed before anything has happened: requests to start from, or what is missing for one.

import { fill, onClick, part } from '../dom.js';
import { unreadiness } from '../reducer.js';
import { dispatch, watch } from '../state.js';

export function mountEmpty() {
  const box = part(document, '#message', HTMLTextAreaElement);
  const starters = part(document, '#starters');
  for (const starter of starters.children) {
    starter.addEventListener('click', () => {
      box.focus();
      box.setRangeText(starter.textContent ?? '', box.selectionStart, box.selectionEnd, 'end');
    });
  }
  const unready = part(document, '#unready');
  onClick(unready, 'button', () => dispatch({ op: 'view', view: 'agents' }));
  watch(['agents', 'chosen', 'conversation'], (state) => {
    const missing = unreadiness(state);
    // Until the host has named the latest conversation, it is not known that there is nothing to show.
    part(document, '#empty').hidden = !state.conversation;
    fill(unready, 'p', missing);
    unready.hidden = !missing;
    starters.hidden = !!missing || !state.agents.length;
  });
}
