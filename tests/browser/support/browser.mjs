// A real Chromium with the extension and the host, in a throwaway home folder.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { connectCdp } from './cdp.mjs';
import { BINARY, connect } from './client.mjs';
import { until } from './until.mjs';

const SOURCE = fileURLToPath(new URL('../../../extension-manifest', import.meta.url));
export const FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--password-store=basic',
  '--window-size=1280,900',
  '--host-resolver-rules=MAP *.test 127.0.0.1, MAP *.test. 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
  '--remote-debugging-port=0',
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
];

const running = new Set();
process.on('exit', () => {
  for (const child of running) end(child);
});
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

function start(command, args, options) {
  const child = spawn(command, args, { stdio: 'ignore', detached: true, ...options });
  running.add(child);
  return child;
}

function end(child) {
  if (!running.delete(child)) return;
  try {
    process.kill(-child.pid, 'SIGKILL');
  } catch {}
}

const proc = (pid, file) => {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
};

/** A home folder with nothing in it yet. Several browsers may share one, as profiles do. */
export function makeHome(extraEnv = {}) {
  const dir = mkdtempSync(join(tmpdir(), 'browsentic-test-'));
  const state = join(dir, 'state');
  mkdirSync(state);
  const env = { PATH: process.env.PATH, HOME: dir, BROWSENTIC_HOME: state, ...extraEnv };
  const clients = [];
  return {
    dir,
    state,
    env,
    configure: (toml) => writeFileSync(join(state, 'config.toml'), toml),
    /** Runs the binary to its end. */
    run: (args, more = {}) =>
      new Promise((resolve) => {
        execFile(BINARY, args, { env: { ...env, ...more }, maxBuffer: 64 << 20 }, (error, stdout, stderr) =>
          resolve({ status: error?.code ?? 0, stdout, stderr }),
        );
      }),
    /** A new MCP client. Options: `env`, `name`, `args`. */
    async client({ env: more, ...options } = {}) {
      clients.push(await connect({ ...env, ...more }, options));
      return clients.at(-1);
    },
    async remove() {
      await Promise.all(clients.map((client) => client.close()));
      rmSync(dir, { recursive: true, force: true, maxRetries: 10 });
    },
  };
}

/**
 * Options: `config` (TOML), `env`, `flags`, `headed` (under Xvfb), `extensions` (more folders to load), `home` and
 * `profile` (for a second profile), `prepare(browser)` (between install and start), `connected` (false not to wait).
 * With LIVE_EXTENSION=1 the extension's source is used as it is on disk, with no rebuild.
 */
export async function launch({ config, env, flags = [], headed, extensions = [], profile = 'profile', ...more } = {}) {
  const home = more.home ?? makeHome(env);
  const profileDir = join(home.dir, profile);
  const installed = await home.run(['install', '--user-data-dir', profileDir, '--json']);
  if (installed.status) throw new Error(installed.stderr);
  const { extensionDir, extensionId, manifests } = JSON.parse(installed.stdout);
  if (process.env.LIVE_EXTENSION)
    cpSync(SOURCE, extensionDir, { recursive: true, filter: (path) => !path.endsWith('build.js') });
  if (config !== undefined) home.configure(config);
  mkdirSync(join(profileDir, 'Default'), { recursive: true });
  // Without developer mode, the extension is gone after it has reloaded itself.
  writeFileSync(
    join(profileDir, 'Default/Preferences'),
    JSON.stringify({ extensions: { ui: { developer_mode: true } } }),
  );

  const display =
    headed &&
    start('Xvfb', ['-displayfd', '3', '-screen', '0', '1400x1000x24', '-nolisten', 'tcp'], {
      stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
    });
  const screen = display ? { DISPLAY: `:${parseInt(await once(display.stdio[3], 'data'), 10)}` } : {};
  let child;
  const sockets = [];
  const attach = async (url) => sockets[sockets.push(await connectCdp(url)) - 1];

  const browser = {
    home,
    profileDir,
    extensionDir,
    extensionId,
    manifests,
    client: home.client,
    configure: home.configure,
    targets: async () => (await fetch(`http://127.0.0.1:${browser.port}/json/list`)).json(),

    /** A DevTools connection to the target whose URL starts so, or that the predicate picks. */
    async target(which) {
      const wanted = typeof which === 'string' ? ({ url }) => url.startsWith(which) : which;
      const target = await until(async () => (await browser.targets()).find(wanted), `a target ${which}`);
      return Object.assign(await attach(target.webSocketDebuggerUrl), { id: target.id });
    },

    worker: () => browser.target(`chrome-extension://${extensionId}/worker/main.js`),

    /** Evaluates in the extension's worker, without staying attached to it. */
    async inWorker(expression) {
      const worker = await browser.worker();
      return worker.evaluate(expression).finally(worker.close);
    },

    /** Opens a tab as the person would, and waits for its load. Gives a DevTools connection with its `tabId`. */
    async open(url, { background = false } = {}) {
      const { targetId } = await browser.cdp.send('Target.createTarget', { url, background });
      const page = await browser.target(({ id }) => id === targetId);
      await until(
        () =>
          page.evaluate(
            `(location.href !== 'about:blank' || ${url === 'about:blank'}) && document.readyState === 'complete'`,
          ),
        `${url} loads`,
      );
      page.tabId = await browser.inWorker(
        `chrome.debugger.getTargets().then((all) => all.find(({id}) => id === '${targetId}').tabId)`,
      );
      page.shut = () => browser.cdp.send('Target.closeTarget', { targetId });
      return page;
    },

    /** The process id of this browser's host. */
    hostPid: () =>
      readdirSync('/proc')
        .map(Number)
        .find(
          (pid) =>
            proc(pid, 'cmdline').split('\0')[1]?.startsWith('chrome-extension://') &&
            Number(proc(pid, 'stat').split(') ')[1].split(' ')[2]) === child.pid,
        ),

    /** A process's peak and present memory, in MB. */
    memory(pid = browser.hostPid()) {
      const megabytes = (field) => Number(new RegExp(`${field}:\\s+(\\d+)`).exec(proc(pid, 'status'))[1]) / 1024;
      return { peak: megabytes('VmHWM'), now: megabytes('VmRSS') };
    },

    async killWorker() {
      const { id } = await until(async () =>
        (await browser.targets()).find(({ type, url }) => type === 'service_worker' && url.includes(extensionId)),
      );
      await browser.cdp.send('Target.closeTarget', { targetId: id });
    },

    async start() {
      const portFile = join(profileDir, 'DevToolsActivePort');
      rmSync(portFile, { force: true });
      const own = [`--user-data-dir=${profileDir}`, `--load-extension=${[extensionDir, ...extensions]}`];
      const args = [...FLAGS, ...(headed ? [] : ['--headless']), ...own, ...flags, 'about:blank'];
      child = start(process.env.CHROMIUM ?? 'chromium', args, { env: { ...home.env, ...screen } });
      const [, port, path] = await until(
        () => /^(\d+)\n(.+)/.exec(readFileSync(portFile, 'utf8')),
        'Chromium starts',
        90_000,
      );
      browser.port = Number(port);
      browser.cdp = await attach(`ws://127.0.0.1:${port}${path}`);
      if (more.connected === false) return;
      const listens = () => readFileSync('/proc/net/unix', 'utf8').includes(`/${browser.hostPid()}-`);
      await until(listens, 'the host listens', 90_000);
    },

    /** Quits as the person would, so that the profile is saved. */
    async quit() {
      const exited = once(child, 'exit');
      browser.cdp.send('Browser.close').catch(() => {});
      await exited;
      end(child);
    },

    async restart() {
      await browser.quit();
      await browser.start();
    },

    async close() {
      for (const socket of sockets) socket.close();
      end(child);
      if (running.delete(display)) display.kill();
      if (!more.home) await home.remove();
    },
  };
  await more.prepare?.(browser);
  await browser.start().catch(async (error) => {
    await browser.close();
    throw error;
  });
  return browser;
}
