// A page of its own for each test of the acting tools.

/** Gives `show(t, body)`, which opens a page for one test and makes it the client's tab. */
export const stage =
  ({ browser, site, client }) =>
  async (t, body, options) => {
    const page = await browser.open(site.page(body, options));
    t.after(page.shut);
    await client.ok('page_switchTab', { tabId: page.tabId });
    return page;
  };

/** A picture's size, and its colour at each of `points` (shares of its sides) as `r,g,b`. Decoded by `page`. */
export const inspect = (page, { data }, points = [[0.5, 0.5]]) =>
  page.evaluate(`(async () => {
    const bitmap = await createImageBitmap(new Blob([Uint8Array.fromBase64('${data}')]));
    const { width, height } = bitmap;
    const canvas = new OffscreenCanvas(width, height).getContext('2d');
    canvas.drawImage(bitmap, 0, 0);
    const colours = ${JSON.stringify(points)}.map(([x, y]) => canvas.getImageData(x * width, y * height, 1, 1).data.slice(0, 3).join());
    return { width, height, colours };
  })()`);
