// The link's state, and its fix, as the panel and the welcome page both show it.

/** @import { LinkState } from '../../shared/panel-link.js' */
import { fill, fillSentence, onClick, part } from '../dom.js';
import { post } from '../port.js';

const STATES = { connecting: 'Connecting…', connected: 'Connected', down: 'Offline' };

/** @returns {(link: LinkState) => void} Draws a state. */
export function mountLink() {
  const help = part(document, '#link-help');
  onClick(help, 'button', () => post({ op: 'reconnect' }));
  return (link) => {
    // The last fault stays up through the retries, so that the page does not flicker.
    if (link.state === 'connecting' && !help.hidden) return;
    fill(document, '#link', STATES[link.state]).dataset.state = link.state;
    help.hidden = link.state !== 'down';
    fillSentence(part(help, '.cause'), link.state === 'down' ? link.cause : null);
    fillSentence(part(help, '.fix'), link.state === 'down' ? link.fix : null);
  };
}
