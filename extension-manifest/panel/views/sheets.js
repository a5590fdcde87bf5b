// The views that take the conversation's place for a while. Cards and the message box stay in sight below them.

/** @import { View } from '../reducer.js' */
import { fromTemplate, onClick, part } from '../dom.js';
import { dispatch, state, watch } from '../state.js';
import { mountAgents } from './agents.js';
import { mountFiles } from './files.js';
import { mountHistory } from './history.js';
import { mountSettings } from './settings.js';

/** @type {Record<Exclude<View, 'main'>, {title: string, mount: (root: HTMLElement, closed: AbortSignal) => void}>} */
const SHEETS = {
  history: { title: 'History', mount: mountHistory },
  files: { title: 'Files', mount: mountFiles },
  agents: { title: 'Agent and model', mount: mountAgents },
  settings: { title: 'Settings', mount: mountSettings },
};

export function mountSheets() {
  const sheet = part(document, '#sheet');
  const heading = part(sheet, 'h2');
  const body = part(sheet, 'fieldset', HTMLFieldSetElement);
  const openers = Object.keys(SHEETS).map((name) => {
    const view = /** @type {View} */ (name);
    return onClick(document, `[data-view=${view}]`, () =>
      dispatch({ op: 'view', view: state.view === view ? 'main' : view }),
    );
  });
  const close = () => {
    const opener = openers.find((button) => button.dataset.view === state.view);
    dispatch({ op: 'view', view: 'main' });
    opener?.focus();
  };
  onClick(sheet, '#back', close);
  addEventListener('keydown', (event) => event.key === 'Escape' && state.view !== 'main' && close());

  let open = new AbortController();
  watch(['view'], ({ view }) => {
    open.abort();
    open = new AbortController();
    for (const button of openers) button.ariaExpanded = String(button.dataset.view === view);
    part(document, '#feed').hidden = view !== 'main';
    sheet.hidden = view === 'main';
    if (view === 'main') return body.replaceChildren();
    const root = fromTemplate(view);
    heading.textContent = SHEETS[view].title;
    body.replaceChildren(root);
    body.scrollTop = 0;
    heading.focus();
    SHEETS[view].mount(root, open.signal);
  });
  watch(['link'], ({ link }) => {
    body.disabled = link.state !== 'connected';
  });
}
