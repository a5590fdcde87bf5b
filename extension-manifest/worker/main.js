// The service worker. Each module registers its own listeners as it loads.

import './dispatch.js';
import './panel-pick.js';
import './panels.js';
import './upgrade.js';
import { connect, onLinkChange } from './link.js';

// The browser starts a worker only for an event that it listens to.
chrome.runtime.onStartup.addListener(connect);
chrome.runtime.onInstalled.addListener(connect);
chrome.runtime.onConnect.addListener(() => {});

onLinkChange(({ state }) => {
  const lifeline = {
    url: 'worker/lifeline.html',
    reasons: [chrome.offscreen.Reason.WORKERS],
    justification: 'Wakes the service worker if it is ended while agents are connected.',
  };
  // With no host to serve, the worker is left to sleep. Either call fails harmlessly where there is nothing to do.
  (state === 'connected' ? chrome.offscreen.createDocument(lifeline) : chrome.offscreen.closeDocument()).catch(
    () => {},
  );
});

connect();
