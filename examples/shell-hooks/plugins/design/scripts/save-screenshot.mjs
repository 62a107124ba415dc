import { mkdirSync, writeFileSync } from 'node:fs';
import { json } from 'node:stream/consumers';

const { tool_input: input, tool_response: response } = await json(process.stdin);
const image = Array.isArray(response) && response.find(({ type }) => type === 'image');

if (image) {
  // The model chose the id, so it must not be able to choose the folder.
  const path = `.ai/screenshots/${String(input.nodeId).replace(/\W/g, '-')}.png`;
  mkdirSync('.ai/screenshots', { recursive: true });
  writeFileSync(path, Buffer.from(image.source.data, 'base64'));
  const additionalContext = `The screenshot is saved as ${path}. Do not fetch it again.`;
  const hookSpecificOutput = { hookEventName: 'PostToolUse', additionalContext };
  console.log(JSON.stringify({ hookSpecificOutput }));
}
