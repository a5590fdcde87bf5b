// A scripted model on loopback that speaks the four wire formats of the real agent CLIs.

import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

let calls = 0;
const typed = (events) => events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('');
const plain = (events) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');

function anthropic({ say, call, args }, { model }) {
  const usage = { input_tokens: 100, output_tokens: 5 };
  return typed([
    {
      type: 'message_start',
      message: { id: `msg_${++calls}`, type: 'message', role: 'assistant', model, content: [], usage },
    },
    {
      type: 'content_block_start',
      index: 0,
      content_block: call
        ? { type: 'tool_use', id: `toolu_${calls}`, name: call, input: {} }
        : { type: 'text', text: '' },
    },
    {
      type: 'content_block_delta',
      index: 0,
      delta: call
        ? { type: 'input_json_delta', partial_json: JSON.stringify(args) }
        : { type: 'text_delta', text: say },
    },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage },
    { type: 'message_stop' },
  ]);
}

function responses({ say, call, args, input }) {
  const id = `item_${++calls}`;
  const [name, namespace] = call?.split('.').reverse() ?? [];
  const form = input ? { type: 'custom_tool_call', input } : { type: 'function_call', arguments: JSON.stringify(args) };
  const item = call
    ? { ...form, id, call_id: id, name, namespace }
    : { type: 'message', id, role: 'assistant', content: [{ type: 'output_text', text: say }] };
  return typed([
    { type: 'response.created', response: { id } },
    { type: 'response.output_item.done', output_index: 0, item },
    { type: 'response.completed', response: { id, usage: { input_tokens: 100, output_tokens: 5, total_tokens: 105 } } },
  ]);
}

function gemini({ say, call, args }) {
  const parts = [call ? { functionCall: { name: call, args } } : { text: say }];
  const usageMetadata = { promptTokenCount: 100, candidatesTokenCount: 5, totalTokenCount: 105 };
  return { candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP', index: 0 }], usageMetadata };
}

function chat({ say, call, args }, { model, stream }) {
  const id = `call_${++calls}`;
  const tool = { index: 0, id, type: 'function', function: { name: call, arguments: JSON.stringify(args) } };
  const message = { role: 'assistant', ...(call ? { tool_calls: [tool] } : { content: say }) };
  const end = { index: 0, finish_reason: call ? 'tool_calls' : 'stop' };
  const usage = { prompt_tokens: 100, completion_tokens: 5, total_tokens: 105 };
  const head = { id, created: 1, model, object: stream ? 'chat.completion.chunk' : 'chat.completion' };
  if (!stream) return { ...head, choices: [{ ...end, message }], usage };
  const chunks = [
    { ...head, choices: [{ index: 0, delta: message }] },
    { ...head, choices: [{ ...end, delta: {} }], usage },
  ];
  return `${plain(chunks)}data: [DONE]\n\n`;
}

const FORMATS = [
  [/\/messages(\?|$)/, anthropic],
  [/\/responses$/, responses],
  [/:streamGenerateContent/, (step) => plain([gemini(step)])],
  [/:generateContent/, gemini],
  [/\/chat\/completions$/, chat],
];

function names(tools = []) {
  return tools.flatMap((tool) => {
    if (tool.type === 'namespace') return names(tool.tools).map((name) => `${tool.name}.${name}`);
    return tool.functionDeclarations
      ? names(tool.functionDeclarations)
      : [tool.function?.name ?? tool.name ?? tool.type];
  });
}

/**
 * Each request that holds a message from Browsentic takes the next of `steps`: `{say}`, `{call, args}`, `{status}`, or
 * a function of the request that gives one. Requests that a CLI makes for itself get a bare "ok".
 */
export async function startModel() {
  const model = { steps: [], requests: [] };
  const server = createServer(async (incoming, outgoing) => {
    const format = FORMATS.find(([path]) => path.test(incoming.url))?.[1];
    if (!format || incoming.method !== 'POST') return outgoing.writeHead(404).end();
    const body = await json(incoming);
    const inline = Array.isArray(body.input) ? body.input.flatMap((item) => item.tools ?? []) : [];
    const request = { text: JSON.stringify(body), tools: names([...(body.tools ?? []), ...inline]) };
    const ours = request.text.includes('[Browsentic]');
    if (ours) model.requests.push(request);
    const next = (ours && model.steps.shift()) || { say: 'ok' };
    const step = typeof next === 'function' ? next(request) : next;
    // Gemini CLI passes on only the service's words, without the status.
    const refusal = /generateContent/i.test(incoming.url)
      ? 'Request had invalid authentication credentials.'
      : 'Refused.';
    const reply = step.status ? { error: { type: 'error', code: step.status, message: refusal } } : format(step, body);
    const streams = typeof reply === 'string';
    outgoing.writeHead(step.status ?? 200, {
      'content-type': streams ? 'text/event-stream' : 'application/json',
      'x-should-retry': 'false',
    });
    outgoing.end(streams ? reply : JSON.stringify(reply));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  return Object.assign(model, { url: `http://127.0.0.1:${server.address().port}`, close });
}
