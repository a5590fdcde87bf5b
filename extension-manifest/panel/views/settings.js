// Rules, blocked sites, grants and the profile's name. The host writes each change, and sends back what is in force.

/** @import { Decision, Grant, PanelRequest, Rule } from '../../shared/protocol.js' */
import { RULES } from '../../shared/rules.js';
import { fill, fromTemplate, keyedList, onClick, part } from '../dom.js';
import { tell } from '../host.js';
import { dispatch, state, watch } from '../state.js';

/** @param {PanelRequest} request */
function change(request) {
  if (state.problem) dispatch({ op: 'problem', problem: null });
  tell(request);
}

/** @param {[Rule, Decision]} entry */
function createRule([rule]) {
  const element = fromTemplate('rule');
  const select = part(element, 'select', HTMLSelectElement);
  select.id = `rule-${rule}`;
  fill(element, 'label', RULES[rule].name).setAttribute('for', select.id);
  select.addEventListener('change', () =>
    change({ type: 'setRule', rule, decision: /** @type {Decision} */ (select.value) }),
  );
  return element;
}

/**
 * A line with one button that takes it away.
 * @param {{name: string, meta?: string, action: string, request: PanelRequest}} line
 */
function createLine({ name, meta, action, request }) {
  const element = fromTemplate('line');
  fill(element, '.name', name);
  fill(element, '.meta', meta);
  const button = onClick(element, 'button', () => change(request));
  button.textContent = action;
  button.ariaLabel = `${action} ${meta ? `${meta} on ` : ''}${name}`;
  return element;
}

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} closed
 */
export function mountSettings(root, closed) {
  const drawRules = keyedList(part(root, '.rules'), {
    key: (/** @type {[Rule, Decision]} */ [rule]) => rule,
    create: createRule,
    draw(element, [, decision]) {
      part(element, 'select', HTMLSelectElement).value = decision;
    },
  });
  const drawBlocked = keyedList(part(root, '.blocked'), {
    key: (/** @type {string} */ site) => site,
    create: (site) => createLine({ name: site, action: 'Unblock', request: { type: 'unblock', site } }),
  });
  const drawGrants = keyedList(part(root, '.grants'), {
    key: (/** @type {Grant} */ grant) => `${grant.rule} ${grant.origin}`,
    create: (grant) =>
      createLine({
        name: grant.origin,
        meta: RULES[grant.rule].name,
        action: 'Revoke',
        request: { type: 'revoke', grant },
      }),
  });

  const site = part(root, '#site', HTMLInputElement);
  /** What was submitted. It stays in the field if the host refuses it. */
  let submitted = '';
  site.form?.addEventListener('submit', (event) => {
    event.preventDefault();
    submitted = site.value;
    change({ type: 'block', site: site.value.trim().toWellFormed() });
  });
  const profile = part(root, '#profile', HTMLInputElement);
  profile.form?.addEventListener('submit', (event) => {
    event.preventDefault();
    change({ type: 'rename', name: profile.value.trim().toWellFormed() });
  });

  let blockedBefore = 0;
  watch(
    ['settings', 'link', 'problem'],
    ({ settings, link }) => {
      root.hidden = !settings;
      if (!settings) return;
      // Fresh entries, so that a menu whose change was refused goes back to what is in force.
      drawRules(settings.rules.map(([rule, decision]) => [rule, decision]));
      drawBlocked(settings.blocked);
      drawGrants(settings.grants);
      for (const section of root.querySelectorAll('.from-config')) section.toggleAttribute('hidden', !!settings.broken);
      if (settings.blocked.length > blockedBefore && site.value === submitted) site.value = '';
      blockedBefore = settings.blocked.length;
      if (profile.defaultValue !== settings.profile) profile.value = profile.defaultValue = settings.profile;
      fill(root, '.config-file', settings.configFile);
      fill(root, '.version', link.state === 'connected' ? `Browsentic ${link.version}` : null);
    },
    closed,
  );
  tell({ type: 'refresh' });
}
