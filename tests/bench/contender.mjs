// One product with a browser of its own, and a DevTools connection that checks what it did.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { launch, until } from '../browser/support/index.mjs';
import { PRODUCTS } from './products.mjs';

export class Contender {
  static async open(name) {
    const isOurs = name === 'browsentic';
    const options = isOurs
      ? { config: 'rules.form-submission = "allow"' }
      : { flags: ['--disable-extensions'], connected: false };
    const browser = await launch(options);
    return Object.assign(new Contender(), {
      name,
      product: PRODUCTS[name],
      browser,
      page: await browser.target('about:blank'),
    });
  }

  /** Starts its MCP server, and gives its tools. */
  async spawn() {
    const { env, ...server } = this.product.start(this.browser);
    const { home } = this.browser;
    this.transport = new StdioClientTransport({
      ...server,
      env: { ...home.env, ...env },
      cwd: home.dir,
      stderr: 'ignore',
      maxBufferSize: 1 << 28,
    });
    this.client = new Client({ name: 'bench', version: '1' });
    await this.client.connect(this.transport);
    this.steps = this.product.steps(async (name, args = {}) => {
      const { content, isError } = await this.client.callTool({ name, arguments: args }, undefined, {
        timeout: 120_000,
      });
      const text = content.map((block) => block.text ?? '').join('\n');
      assert.ok(!isError, text);
      return text;
    });
    const tools = [];
    for (let page = { nextCursor: undefined }; tools.length === 0 || page.nextCursor; tools.push(...page.tools)) {
      page = await this.client.listTools({ cursor: page.nextCursor });
    }
    return tools;
  }

  /** The ref of a control, from an outline. */
  ref(outline, name) {
    return this.product.ref.exec(new RegExp(`^.*(button|textbox) "${name}".*`, 'm').exec(outline)[0])[1];
  }

  sees = (condition) => until(() => this.page.evaluate(condition), `${this.name}: ${condition}`);

  /** The resident memory of its server, daemon and host together, in MB. */
  memory() {
    const { helpers, daemons } = this.product;
    const pids = [this.transport.pid, ...((helpers ?? daemons)?.(this.browser) ?? [])];
    return pids.reduce((sum, pid) => sum + this.browser.memory(pid).now, 0);
  }

  async stop() {
    const daemons = this.client ? (this.product.daemons?.(this.browser) ?? []) : [];
    await this.client?.close();
    for (const pid of daemons.filter((pid) => existsSync(`/proc/${pid}`))) {
      process.kill(pid);
      await until(
        () => !existsSync(`/proc/${pid}`) || readFileSync(`/proc/${pid}/cmdline`).length === 0,
        'the daemon ends',
      );
    }
  }
}
