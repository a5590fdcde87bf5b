// What a browser test needs, from one import.
import { after } from 'node:test';
import { launch } from './browser.mjs';
import { serve } from './site.mjs';

export { launch, makeHome } from './browser.mjs';
export { BINARY, parse } from './client.mjs';
export { html, serve } from './site.mjs';
export { until } from './until.mjs';

/** One browser, site and client for all the tests of a file. Takes the options of `launch`, and the site's `routes`. */
export async function setUp({ routes, ...options } = {}) {
  const [browser, site] = await Promise.all([launch(options), serve(routes)]);
  after(async () => {
    site.close();
    await browser.close();
  });
  return { browser, site, client: await browser.client() };
}
