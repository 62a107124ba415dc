import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import subpaths from './subpaths.cjs';

const require = createRequire(import.meta.url);

const root = readFileSync(require.resolve('kernel-filters'), 'utf8');
const imported = root.match(/(?<=^import .* from ["']).*(?=["'];$)/gm);
assert.deepEqual(imported, ['node:async_hooks'], 'the root loads no dependency and no other room');

for (const name of ['openai', 'zod']) {
  assert.ok(!existsSync(`node_modules/kernel-filters/node_modules/${name}`), `a second ${name}`);
}

// None of the optional peer dependencies is installed here.
for (const specifier of subpaths) {
  const required = require(specifier);
  const loaded = await import(specifier);
  assert.ok(Object.keys(loaded).length > 0, specifier);
  for (const name of Object.keys(loaded)) assert.equal(required[name], loaded[name], name);
}

assert.equal(require('kernel-filters/hooks').KernelHooks.name, 'KernelHooks');

// The types must compile without them too, except where they are another framework's own.
const standalone = subpaths.filter((specifier) => !/ai-sdk/.test(specifier));
const imports = standalone.map((specifier) => `import '${specifier}';\n`).join('');
writeFileSync('rooms.mts', imports);
writeFileSync('rooms.cts', imports);
