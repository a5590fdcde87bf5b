// The pages that are measured, and the arithmetic.
import { html } from '../browser/support/index.mjs';

export const ANSWERS = {
  Name: 'Ada Lovelace',
  Email: 'ada@example.test',
  Company: 'Engines Ltd',
  Town: 'London',
  Phone: '555 0100',
};

export const table = (rows) =>
  html(
    `<h1>Orders</h1><table onclick="presses++">${Array.from(
      { length: rows },
      (_, row) =>
        `<tr><td>${row + 1}<td><a href="/order/${row + 1}">Order ${row + 1}</a><td>${row % 997}.00<td><button>Edit ${row + 1}</button>`,
    ).join('')}</table><script>presses = 0</script>`,
  );

export const ROUTES = {
  '/form': html(`<h1>Register</h1><p>A few details, please.</p>
    <form onsubmit="event.preventDefault(); sent = [...new FormData(this).values()].join(); note.textContent = 'Saved'">
    ${Object.keys(ANSWERS)
      .map((name) => `<p><label for="${name}">${name}</label> <input id="${name}" name="${name}"></p>`)
      .join('')}
    <button>Send</button></form><p id="note"></p><button onclick="presses++">Press</button><script>presses = 0</script>`),
  '/table': table(5000),
};

export function median(values) {
  const sorted = [...values].sort((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

/** Gives `[milliseconds, result]`. */
export async function timed(work) {
  const start = performance.now();
  const result = await work();
  return [performance.now() - start, result];
}

export const figure = (value) => value.toLocaleString('en', { maximumFractionDigits: value < 10 ? 1 : 0 });

export function printTable(head, rows) {
  for (const cells of [head, head.map(() => '---'), ...rows]) console.log(`| ${cells.join(' | ')} |`);
  console.log();
}

/** Loads a URL in a tab over bare DevTools, and waits for its load event or until the page is `atRest`. */
export async function load(page, url, { atRest = false } = {}) {
  await page.send('Page.navigate', { url });
  await page.evaluate(
    `new Promise((done) => document.readyState === 'complete' ? done() : addEventListener('load', done))`,
  );
  if (atRest) await page.evaluate('new Promise((done) => setTimeout(() => requestIdleCallback(() => done()), 1000))');
}
