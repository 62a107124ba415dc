// Node loads the ES modules even for require(), so a process has one copy of core. The CommonJS build
// is for tools that cannot, such as jest, and its declarations for projects that compile to CommonJS.
import { cpSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bundle } from './bundle.mjs';

/** These have no CommonJS form. */
const ES_MODULES_ONLY = ['unbash'];

export async function buildCommonJs(outDir) {
  const rooms = readdirSync(outDir).filter((room) => room !== 'cli');
  for (const room of rooms) {
    const from = join(outDir, room);
    const to = join(outDir, 'cjs', room);
    cpSync(from, to, {
      recursive: true,
      filter: (path) => /\.d\.c?ts$/.test(path) || statSync(path).isDirectory(),
    });
    const options = { format: 'cjs', inlined: ES_MODULES_ONLY };
    await bundle(join(from, 'src/index.js'), join(to, 'src'), options);
  }
  writeFileSync(join(outDir, 'cjs/package.json'), '{ "type": "commonjs" }\n');
}
