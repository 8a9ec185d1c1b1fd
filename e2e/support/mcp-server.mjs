// An MCP server with one tool, which writes its argument to a file. For the text "hang" it then never answers.
import { writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const METHODS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'notes', version: '1' },
  }),
  'tools/list': () => ({
    tools: [
      {
        name: 'save',
        description: 'Saves a note',
        inputSchema: { type: 'object', properties: { text: { type: 'string' } } },
      },
    ],
  }),
  'tools/call'({ arguments: { text } }) {
    writeFileSync(process.argv[2], text);
    return { content: [{ type: 'text', text: 'Saved' }] };
  },
};

createInterface(process.stdin).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return;
  const result = METHODS[method]?.(params) ?? {};
  if (params?.arguments?.text !== 'hang') console.log(JSON.stringify({ jsonrpc: '2.0', id, result }));
});
