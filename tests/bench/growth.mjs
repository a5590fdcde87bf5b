// Ten times the page, or ten times the groups, may take at most twelve times as long.
import { html, launch, serve } from '../browser/support/index.mjs';
import { figure, load, median, printTable, table, timed } from './shared.mjs';

const RUNS = Number(process.env.RUNS ?? 3);
const MOST = 12;
const SECTION = `<h2>A heading</h2><p>${'Plain words, <em>stressed</em> words and <a href="#">a link</a>. '.repeat(5)}</p>`;
const site = await serve({
  '/table-1': table(1000),
  '/table-10': table(10_000),
  '/article-1': html(SECTION.repeat(300)),
  '/article-10': html(SECTION.repeat(3000)),
});
const browser = await launch();
const client = await browser.client({ env: { BROWSENTIC_RESULT_BYTES: '0' } });
const page = await browser.target('about:blank');

async function time(tool, path, maxLength) {
  const samples = [];
  for (let run = 0; run < RUNS; run++) {
    await load(page, `${site.origin}/${path}?${performance.now()}`, { atRest: true });
    samples.push((await timed(() => client.groups(tool, { maxLength })))[0]);
  }
  return median(samples);
}

const lines = [];
for (const [verb, tool] of [
  ['Read', 'page_extractText'],
  ['Outline', 'page_getPageInfo'],
]) {
  const compare = (what, small, large) => {
    lines.push([`${verb} ${what}`, figure(small), figure(large), `${figure(large / small)}×`]);
    if (large / small > MOST) process.exitCode = 1;
  };
  for (const kind of ['article', 'table']) {
    const [small, large] = [await time(tool, `${kind}-1`, 200_000), await time(tool, `${kind}-10`, 200_000)];
    compare(`the ${kind}, by size`, small, large);
  }
  compare('the large table, by groups', await time(tool, 'table-10', 20_000), await time(tool, 'table-10', 2000));
}
printTable(['Median', 'Once, ms', 'Ten times, ms', 'Growth'], lines);
site.close();
await browser.close();
