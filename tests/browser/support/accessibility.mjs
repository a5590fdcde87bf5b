// Compares the outline with Chromium's own accessibility tree.

const ACTIONABLE = new Set(
  `button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio option radio searchbox slider
   spinbutton switch tab textbox treeitem doc-backlink doc-biblioref doc-glossref doc-noteref`.split(/\s+/),
);
/** Chromium's own names for what ARIA has no role for, and the role that the outline gives each. */
const NATIVE = {
  DisclosureTriangle: 'button',
  DisclosureTriangleGrouped: 'button',
  ColorWell: 'textbox',
  Date: 'textbox',
  DateTime: 'textbox',
  InputTime: 'textbox',
};
const LONGEST_NAME = 100;

/** Judged by geometry and `checkVisibility`, with none of the product's code. */
function isVisible() {
  const { width, height, right, bottom } = this.getBoundingClientRect();
  const placed = width > 1 && height > 1 && right + scrollX > 0 && bottom + scrollY > 0;
  const native = this.getRootNode().host?.matches('input, video, audio');
  return placed && !native && this.checkVisibility({ opacityProperty: true, visibilityProperty: true });
}

const describe = (role, name) => `${role} ${JSON.stringify(name.replace(/\s+/g, ' ').trim().slice(0, LONGEST_NAME))}`;

/**
 * For each visible actionable element in Chromium's tree of the page's top document, whether the outline has a line of
 * that role and name. A line counts for one element only. `page` is from `browser.open`.
 * Gives `{total, agreed, share, missing}`; `missing` lists Chromium's words for those with no such line.
 */
export async function agreement(client, page) {
  const outline = await client.whole('page_getPageInfo', { tabId: page.tabId, maxLength: 200_000 });
  const lines = new Map();
  for (const [, role, name = '""'] of outline.matchAll(/^ *e\d+ ([\w-]+)(?: ("(?:[^"\\]|\\.)*"))?/gm)) {
    const key = describe(role, JSON.parse(name));
    lines.set(key, (lines.get(key) ?? 0) + 1);
  }

  const { nodes } = await page.send('Accessibility.getFullAXTree');
  const controls = nodes.filter(({ ignored, role }) => !ignored && ACTIONABLE.has(NATIVE[role?.value] ?? role?.value));
  const resolved = await Promise.all(
    controls.map(({ backendDOMNodeId: backendNodeId }) => page.send('DOM.resolveNode', { backendNodeId })),
  );
  const objects = resolved.map(({ object: { objectId } }) => ({ objectId }));
  if (objects.length === 0) throw new Error('The page has nothing actionable');
  const { result } = await page.send('Runtime.callFunctionOn', {
    ...objects[0],
    functionDeclaration: `(...all) => all.map((element) => (${isVisible}).call(element))`,
    arguments: objects,
    returnByValue: true,
  });
  await page.send('Accessibility.disable');

  const visible = controls.filter((_, i) => result.value[i]);
  const missing = visible
    .map(({ role, name }) => describe(NATIVE[role.value] ?? role.value, name?.value ?? ''))
    .filter((key) => lines.set(key, (lines.get(key) ?? 0) - 1).get(key) < 0);
  const agreed = visible.length - missing.length;
  return { total: visible.length, agreed, share: agreed / visible.length, missing };
}

/** One line for a test to print. */
export const summary = ({ agreed, total, share }) =>
  `role and name agree with Chromium for ${agreed} of ${total} elements (${(100 * share).toFixed(1)}%)`;
