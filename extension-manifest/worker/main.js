// The service worker. Each module registers its own listeners as it loads.

import './dispatch.js';
import './panel-pick.js';
import './panels.js';
import './upgrade.js';
import { connect, onLinkChange } from './link.js';
import { closeOffscreen, openOffscreen } from './offscreen.js';

// The browser starts a worker only for an event that it listens to.
chrome.runtime.onStartup.addListener(connect);
chrome.runtime.onInstalled.addListener(connect);
chrome.runtime.onConnect.addListener(() => {});

// With no host to serve, the worker is left to sleep.
onLinkChange(({ state }) => (state === 'connected' ? openOffscreen() : closeOffscreen()));

connect();
