// A real full disk: a small tmpfs, in a mount namespace that this file starts itself again in.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { megabytes, startSite } from './files/site.mjs';
import { launch, until } from './support/index.mjs';
import { LONG } from './support/long.mjs';

async function captureOntoFullDisks() {
  const [browser, site] = await Promise.all([launch({ config: '[rules]\nfile-download = "allow"\n' }), startSite()]);
  try {
    const client = await browser.client();
    await client.ok('page_openTab', { url: site.page('Signed in') });
    const [downloads, store] = [join(browser.home.dir, 'Downloads'), join(browser.home.state, 'files')];
    for (const folder of [downloads, store]) {
      mkdirSync(folder, { recursive: true });
      execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=1m', 'tmpfs', folder]);
      try {
        const url = site.file('large.bin', () => megabytes(3));
        assert.match((await client.fails('DOWNLOAD_FAILED', 'page_captureDownload', { url })).text, /disk is full/);
        assert.equal((await client.ok('page_listFiles')).fields.files, 0);
        await until(() => readdirSync(downloads).length === 0);
        // It fits only if the partial file is gone.
        await client.ok('page_captureDownload', { url: site.file('small.txt', 'a'.repeat(500_000)) });
        rmSync(join(store, 'small.txt'));
      } finally {
        execFileSync('umount', ['--lazy', folder]);
      }
    }
  } finally {
    site.close();
    await browser.close();
  }
}

if (process.argv[2] === 'inside') await captureOntoFullDisks();
else {
  const skip = !LONG || spawnSync('unshare', ['-rm', 'true']).status !== 0;
  test('a full disk, under Downloads or under the store, fails a capture and leaves no part of it', { skip }, () => {
    execFileSync('unshare', ['-rm', process.execPath, fileURLToPath(import.meta.url), 'inside']);
  });
}
