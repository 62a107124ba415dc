// Usage: node scripts/build.mjs [outDir] [tsc flags]
import { execFileSync } from 'node:child_process';
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join, resolve } from 'node:path';
import { transformSync } from 'esbuild';
import { bundle } from './bundle.mjs';
import { buildCommonJs } from './commonjs.mjs';
import { buildWordLists } from './word-lists.mjs';

const [outDir = 'dist', ...flags] = process.argv.slice(2);
const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');

const filesIn = (folder, ending) =>
  readdirSync(folder, { recursive: true })
    .filter((file) => file.endsWith(ending))
    .map((file) => resolve(folder, file));

/** Generated data is large, so both builds load one file of it. */
function shareGeneratedData(file) {
  const source = readFileSync(file, 'utf8');
  const shared = file.replace(/\.js$/, '.cjs');
  const { code } = transformSync(source, { format: 'cjs', platform: 'node', charset: 'utf8' });
  writeFileSync(shared, code);
  const names = source.match(/(?<=^export const )\w+/gm);
  writeFileSync(file, `export { ${names.join(', ')} } from './${basename(shared)}';\n`);
}

/** Node spends more on finding and linking many files than on running them. */
async function joinFiles(room) {
  const folder = join(outDir, room, 'src');
  const entry = join(folder, room === 'cli' ? 'main.js' : 'index.js');
  const inlined = room === 'core' ? ['@cfworker/json-schema'] : [];
  const joined = await bundle(entry, folder, { format: 'esm', inlined });
  for (const file of filesIn(folder, '.js')) if (!joined.includes(file)) rmSync(file);
}

buildWordLists();

// tsc leaves stale files behind, and they would be packed.
rmSync(outDir, { recursive: true, force: true });
execFileSync(process.execPath, [tsc, '-p', 'tsconfig.build.json', '--outDir', outDir, ...flags], {
  stdio: 'inherit',
});
filesIn(outDir, '.generated.js').forEach(shareGeneratedData);
for (const room of readdirSync(outDir)) await joinFiles(room);
chmodSync(join(outDir, 'cli/src/main.js'), 0o755);
await buildCommonJs(outDir);
