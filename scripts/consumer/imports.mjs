import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);

const root = readFileSync(require.resolve('kernel-filters'), 'utf8');
const imported = root.match(/(?<=^import .* from ["']).*(?=["'];$)/gm);
assert.deepEqual(imported, ['node:async_hooks'], 'the root loads no dependency and no other room');

// None of the optional peer dependencies is installed here.
for (const path of Object.keys(require('kernel-filters/package.json').exports)) {
  if (path.endsWith('.json')) continue;
  const specifier = `kernel-filters${path.slice(1)}`;
  const [required, loaded] = [require(specifier), await import(specifier)];
  assert.ok(Object.keys(loaded).length > 0, specifier);
  for (const name of Object.keys(loaded)) assert.equal(required[name], loaded[name], name);
}
