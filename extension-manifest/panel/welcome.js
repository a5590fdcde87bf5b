// The page that opens on first install: it confirms the link, and shows how to connect an agent.

import { copies, onClick, part } from './dom.js';
import { connect, listen } from './port.js';
import { mountLink } from './views/link.js';

const drawLink = mountLink();
listen((message) => message.op === 'link' && drawLink(message.link));
connect('link');

const client = part(document, '#client', HTMLSelectElement);
const command = part(document, '#command');
const drawCommand = () => {
  command.textContent = client.value ? `browsentic install --client ${client.value}` : 'browsentic mcp';
  part(document, '#by-hand').hidden = !!client.value;
};
client.addEventListener('change', drawCommand);
drawCommand();
copies(part(document, '#copy'), () => command.textContent ?? '');

const { id: windowId = chrome.windows.WINDOW_ID_CURRENT } = await chrome.windows.getCurrent();
onClick(document, '#open', async () => {
  try {
    await chrome.sidePanel.open({ windowId });
  } catch {
    await chrome.tabs.create({ url: 'panel/panel.html' });
  }
});
