// The live timeline of every client's calls, and the monitors that watch in the background.

/** @import { MonitorView } from '../../shared/panel-link.js' */
/** @import { Row } from '../../shared/protocol.js' */
import { fill, followEnd, fromTemplate, keyedList, onClick, part } from '../dom.js';
import { post } from '../port.js';
import { timelineRows } from '../reducer.js';
import { watch } from '../state.js';
import { briefly, dotted } from '../words.js';
import { createRow, drawRow, drawState, tickRows } from './row.js';

export function mountTimeline() {
  const section = part(document, '#activity');
  const list = part(section, 'ol');
  const follow = followEnd(list);
  const draw = keyedList(list, { key: (/** @type {Row} */ row) => row.id, create: createRow, draw: drawRow });
  const expand = onClick(section, '#expand', () => {
    expand.ariaExpanded = String(expand.ariaExpanded !== 'true');
  });
  watch(['rows', 'conversation'], (state) => {
    const rows = timelineRows(state);
    draw(rows);
    section.hidden = !rows.length;
    expand.hidden = !state.conversation?.items.length || rows.length < 3;
    follow();
  });
  setInterval(tickRows, 1000);
  mountMonitors();
}

function mountMonitors() {
  const section = part(document, '#monitors');
  const draw = keyedList(part(section, 'ul'), {
    key: (/** @type {MonitorView} */ monitor) => monitor.monitorId,
    create({ monitorId }) {
      const element = fromTemplate('monitor');
      onClick(element, 'button', () => post({ op: 'stopMonitor', monitorId }));
      return element;
    },
    draw(element, monitor) {
      const label = briefly(monitor.label);
      drawState(element, monitor.failed ? 'failed' : monitor.settled ? 'done' : 'waiting');
      fill(element, '.subject', label);
      fill(element, '.meta', dotted(monitor.site, briefly(monitor.state)));
      part(element, 'button').ariaLabel = `${monitor.settled ? 'Clear' : 'End'} the watch: ${label}`;
    },
  });
  watch(['monitors'], ({ monitors }) => {
    draw(monitors);
    section.hidden = !monitors.length;
  });
}
