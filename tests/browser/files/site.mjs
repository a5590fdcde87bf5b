// A bank that serves files and a shop that takes them. 127.0.0.1 and localhost make them two sites.

import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import { serve } from '../support/index.mjs';

export const fixture = (name) => readFileSync(new URL(`../../../fixtures/documents/${name}`, import.meta.url));
export const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');

/** The same `count` megabytes each time, no two alike. */
export function* megabytes(count) {
  for (let index = 0; index < count; index++) yield Buffer.alloc(1 << 20, `megabyte ${index}\n`);
}

export function hashOf(pieces) {
  const hash = createHash('sha256');
  for (const piece of pieces) hash.update(piece);
  return hash.digest('hex');
}

/** Makes a call again for as long as it says to. */
export async function carriedOn(client, tool, args) {
  const reply = await client.call(tool, args);
  if (reply.code === 'STILL_WAITING') return carriedOn(client, tool, args);
  assert.equal(reply.code, undefined, reply.text);
  return reply;
}

/** Makes a call, and returns once it says that it waits for that. Gives `{reply}`, which is still to come. */
export function untilWaiting(client, tool, args, what, options) {
  return new Promise((resolve, reject) => {
    const onprogress = ({ message }) => message.includes(what) && resolve({ reply });
    const reply = client.call(tool, args, { ...options, onprogress });
    reply.then(({ text }) => reject(new Error(text)), reject);
  });
}

const LOGIN = '<!doctype html><h1>Sign in</h1><form><input name=user><input type=password></form>';

export async function startSite() {
  const { routes, origin: bank, otherOrigin: shop, close } = await serve();
  const site = { hits: new Map(), uploads: [], broken: new Set() };
  routes['/upload'] = async (request, response) => {
    const hash = createHash('sha256');
    for await (const piece of request) hash.update(piece);
    site.uploads.push({ ...Object.fromEntries(new URL(request.url, shop).searchParams), sha256: hash.digest('hex') });
    response.end();
  };
  const route = (handler, origin = bank) => {
    const path = `/r${Object.keys(routes).length}`;
    routes[path] = (request, response) => {
      site.hits.set(path, (site.hits.get(path) ?? 0) + 1);
      response.on('close', () => response.writableFinished || site.broken.add(path));
      handler(request, response);
    };
    return origin + path;
  };
  const page = (html, origin) =>
    route((_, response) => {
      const headers = {
        'content-type': 'text/html; charset=utf-8',
        'set-cookie': 'session=1; SameSite=Strict; HttpOnly',
      };
      response.writeHead(200, headers).end(`<!doctype html><title>Page</title>${html}`);
    }, origin);
  /** Only for a browser that has the cookie. `body` is bytes, or a function that gives them piece by piece. */
  const file = (name, body, headers = {}) =>
    route((request, response) => {
      if (!request.headers.cookie) return response.writeHead(200, { 'content-type': 'text/html' }).end(LOGIN);
      const disposition = `attachment; filename*=UTF-8''${encodeURIComponent(name)}`;
      response.writeHead(200, {
        'content-type': 'application/octet-stream',
        'content-disposition': disposition,
        ...headers,
      });
      if (typeof body !== 'function') return response.end(body);
      Readable.from(body(response)).pipe(response);
    });
  const shown = (name, type) =>
    file(name, fixture(name), { 'content-type': type, 'content-disposition': `inline; filename=${name}` });
  const redirect = (location) => route((_, response) => response.writeHead(302, { location }).end());

  return Object.assign(site, {
    bank,
    shop,
    route,
    page,
    file,
    shown,
    redirect,
    login: () => page(LOGIN),
    hitsOf: (url) => site.hits.get(new URL(url).pathname) ?? 0,
    wasBrokenOff: (url) => site.broken.has(new URL(url).pathname),
    close,
  });
}
