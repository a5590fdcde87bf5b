// Pages on loopback. 127.0.0.1 and localhost make a cross-origin pair.
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

const FIXTURES = fileURLToPath(new URL('../../../fixtures/pages', import.meta.url));
const PYTHON_DOCS = process.env.PYTHON_DOCS ?? '/usr/share/doc/python3.11/html';
const HTML = 'text/html; charset=utf-8';
const TYPES = { '.css': 'text/css', '.js': 'text/javascript', '.svg': 'image/svg+xml', '.pdf': 'application/pdf' };

export const html = (body, title = 'Test page') =>
  `<!doctype html><meta charset="utf-8"><title>${title}</title><body>${body}`;

/**
 * Serves `routes` (a path's HTML, or its `(request, response)` handler), fixtures/pages, and the Python docs under
 * /python. A POST to any other path is recorded in `posts`.
 */
export async function serve(routes = {}) {
  const posts = [];
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, 'http://127.0.0.1');
    let body = routes[pathname];
    if (typeof body === 'function') return body(request, response);
    if (request.method === 'POST') {
      posts.push({ path: pathname, body: await text(request) });
      body ??= html('<h1>Received</h1>', 'Received');
    }
    const file = pathname.startsWith('/python/') ? join(PYTHON_DOCS, pathname.slice(8)) : join(FIXTURES, pathname);
    body ??= await readFile(file).catch(() => undefined);
    response.writeHead(body ? 200 : 404, { 'content-type': TYPES[extname(pathname)] ?? HTML });
    response.end(body ?? html('Not found'));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  const [origin, otherOrigin] = [`http://127.0.0.1:${port}`, `http://localhost:${port}`];
  return {
    origin,
    otherOrigin,
    routes,
    posts,
    /** Serves a body as a new page, and gives its URL. */
    page(body, { title, at = origin } = {}) {
      const path = `/page-${Object.keys(routes).length}`;
      routes[path] = html(body, title);
      return at + path;
    },
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
