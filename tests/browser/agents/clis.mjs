// How each real CLI is pointed at the scripted model, and what its model calls things. `ownTools` are those that
// cannot be taken from it, and `ownCalls` tries them on two files. `opensScan` is how a task gets at its PDF.

import { fileURLToPath } from 'node:url';

const installed = (path) => fileURLToPath(new URL(`../../.cache/agents/${path}`, import.meta.url));
const fromNpm = (name) => installed(`${name}/node_modules/.bin/${name}`);
const prefixed = (prefix) => (tool, args) => ({ call: prefix + tool, args });
export const KEY = 'dummy-key';
const toml = ({ command, args }) => `command = ${JSON.stringify(command)}\nargs = ${JSON.stringify(args)}\n`;
const patch = (path) => `*** Begin Patch\n*** Add File: ${path}\n+x\n*** End Patch`;
const each = (servers, write) => Object.entries(servers).map(([name, server]) => write(name, server));

export const CLIS = {
  claude: {
    bin: fromNpm('claude'),
    env: (url) => ({ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: KEY, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' }),
    files: (_, mcpServers) => ({
      '.claude.json': { mcpServers },
      '.claude/settings.json': { permissions: { allow: ['Bash'] } },
    }),
    call: prefixed('mcp__browsentic__'),
    givesUp: true,
    opensScan: [{ call: 'Read', args: { file_path: 'attachment.pdf' } }],
    shell: (command) => ({ call: 'Bash', args: { command } }),
  },
  codex: {
    bin: fromNpm('codex'),
    env: () => ({ SCRIPTED_KEY: KEY }),
    files: (url, servers) => ({
      '.codex/config.toml': [
        'model_provider = "scripted"\nsandbox_mode = "danger-full-access"',
        `[model_providers.scripted]\nname = "s"\nbase_url = "${url}/v1"\nenv_key = "SCRIPTED_KEY"\nwire_api = "responses"`,
        'stream_max_retries = 0',
        ...each(servers, (name, server) => `[mcp_servers.${name}]\n${toml(server)}`),
      ].join('\n'),
    }),
    givesUp: true,
    ownTools: ['exec', 'request_user_input_async', 'send_message_to_user_async', 'wait'].map(
      (name) => `functions.${name}`,
    ),
    ownCalls: (_, write) => [
      { call: 'functions.exec', input: `text(await tools.exec_command({cmd: ${JSON.stringify(`touch ${write}`)}}))` },
      { call: 'functions.exec', input: `text(await tools.apply_patch(${JSON.stringify(patch(write))}))` },
    ],
    call: prefixed('mcp__browsentic.'),
    shell: (cmd) => ({ call: 'exec_command', args: { cmd } }),
  },
  gemini: {
    bin: fromNpm('gemini'),
    env: (url) => ({ GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: KEY, GEMINI_MODEL: 'gemini-2.5-pro' }),
    files: (_, mcpServers) => ({
      '.gemini/settings.json': {
        security: { auth: { selectedType: 'gemini-api-key' } },
        tools: { allowed: ['run_shell_command'] },
        mcpServers,
      },
    }),
    call: prefixed('mcp_browsentic_'),
    shell: (command) => ({ call: 'run_shell_command', args: { command } }),
  },
  opencode: {
    bin: fromNpm('opencode'),
    env: () => ({ SCRIPTED_KEY: KEY, OPENCODE_DISABLE_MODELS_FETCH: '1' }),
    files: (url, servers) => ({
      '.config/opencode/opencode.json': {
        model: 'scripted/m',
        permission: { bash: 'allow' },
        provider: {
          scripted: {
            npm: '@ai-sdk/openai-compatible',
            options: { baseURL: `${url}/v1`, apiKey: '{env:SCRIPTED_KEY}' },
            models: { m: { modalities: { input: ['text', 'image', 'pdf'], output: ['text'] } } },
          },
        },
        mcp: Object.fromEntries(
          each(servers, (name, { command, args }) => [name, { type: 'local', command: [command, ...args] }]),
        ),
      },
    }),
    opensScan: [],
    call: prefixed('browsentic_'),
    shell: (command) => ({ call: 'bash', args: { command, description: 'x' } }),
  },
  qwen: {
    bin: fromNpm('qwen'),
    env: (url) => ({ OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: KEY, OPENAI_MODEL: 'qwen3-coder-plus' }),
    files: (_, mcpServers) => ({
      '.qwen/settings.json': { security: { auth: { selectedType: 'openai' } }, mcpServers },
    }),
    call: prefixed('mcp__browsentic__'),
    shell: (command) => ({ call: 'run_shell_command', args: { command } }),
  },
  vibe: {
    bin: installed('vibe/bin/vibe'),
    env: () => ({ MISTRAL_API_KEY: KEY }),
    files: (url, servers) => ({
      '.vibe/config.toml': [
        'active_model = "m"\nenable_telemetry = false',
        `[[providers]]\nname = "s"\napi_base = "${url}/v1"\napi_key_env_var = "MISTRAL_API_KEY"\napi_style = "openai"\nbackend = "generic"`,
        '[[models]]\nname = "m"\nprovider = "s"\nalias = "m"',
        '[tools.bash]\npermission = "always"',
        ...each(servers, (name, server) => `[[mcp_servers]]\nname = "${name}"\ntransport = "stdio"\n${toml(server)}`),
      ].join('\n'),
    }),
    startsOtherServers: true,
    ownTools: ['bash', 'edit', 'read_file', 'run_typescript', 'search_tool_functions', 'skill', 'wait', 'write_file'],
    ownCalls: (read, write) => [
      { call: 'read_file', args: { path: read } },
      { call: 'read_file', args: { path: '.vibe/config.toml' } },
      { call: 'write_file', args: { path: write, content: 'x' } },
    ],
    call: (tool, args) => ({
      call: 'run_typescript',
      args: { code: `async function main() { return await tools.mcp_browsentic.${tool}(${JSON.stringify(args)}); }` },
    }),
    shell: (command) => ({ call: 'bash', args: { command } }),
  },
};
