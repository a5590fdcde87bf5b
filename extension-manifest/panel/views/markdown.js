// Builds the closed tree that the host made of an answer's Markdown.

/** @import { MarkdownNode } from '../../shared/protocol.js' */

// The host sends no other tag. They are listed again here, because this page can answer cards.
const TAGS = new Set(
  'p h1 h2 h3 h4 h5 h6 blockquote pre code ul ol li table tr th td em strong del a br hr'.split(' '),
);

/** @type {WeakMap<Node, string>} */
const sources = new WeakMap();

/**
 * @param {MarkdownNode} node
 * @returns {Node}
 */
function build(node) {
  if (typeof node === 'string') return document.createTextNode(node);
  const element = document.createElement(TAGS.has(node.tag) ? node.tag : 'span');
  for (const child of node.children) element.append(build(child));
  if (element instanceof HTMLAnchorElement && node.href && /^https?:\/\//i.test(node.href)) {
    Object.assign(element, { href: node.href, title: node.href, target: '_blank', rel: 'noopener noreferrer' });
  }
  if (element instanceof HTMLOListElement && node.start !== undefined) element.start = node.start;
  return element;
}

/**
 * A streaming answer comes whole each time. Only the blocks that changed are built again, so a selection survives.
 * @param {HTMLElement} parent
 * @param {MarkdownNode[]} nodes
 */
export function drawMarkdown(parent, nodes) {
  nodes.forEach((node, index) => {
    const source = JSON.stringify(node);
    const old = parent.childNodes[index];
    if (old && sources.get(old) === source) return;
    const block = build(node);
    sources.set(block, source);
    if (old) old.replaceWith(block);
    else parent.append(block);
  });
  while (parent.childNodes.length > nodes.length) parent.lastChild?.remove();
}
