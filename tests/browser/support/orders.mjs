// An action that needs a card, and that the server counts.

const form = (item) => `<form method="post" action="/order" target="sink">
  <input name="item" value="${item}"><button>Order ${item}</button></form>`;

/** Its forms post into a frame, so the page stays as it is. */
export const ORDER_PAGE = `<h1>Orders</h1>${form('lamp')}${form('desk')}<iframe name="sink"></iframe>`;

/** The tool and arguments that order an item in a tab of that page. */
export const order = ({ tabId }, item = 'lamp') => ['page_clickElement', { tabId, target: `Order ${item}` }];

/** The items that have been ordered. */
export const ordered = (site) => site.posts.map(({ body }) => new URLSearchParams(body).get('item'));
