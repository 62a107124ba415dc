import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { build } from 'esbuild';

/** A package whose code is copied into ours must bring its licence. */
function noticeOf(name) {
  const folder = join('node_modules', name);
  const manifest = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  const terms = file ? readFileSync(join(folder, file), 'utf8') : `Licence: ${manifest.license}`;
  return `/*! Includes ${name} ${manifest.version}.\n\n${terms.trim()}\n*/\n`;
}

/** esbuild renames a class that refers to itself, and users read such names in results and traces. */
function restoreClassNames(code) {
  const names = [...code.matchAll(/(?<=\b(\w+) = class )_\1\b/g)].map(([, name]) => name);
  return names.reduce((text, name) => text.replace(new RegExp(`\\b_${name}\\b`, 'g'), name), code);
}

/**
 * Joins a module's own files and the `inlined` packages. A `.cjs` file stays apart, and in an ES
 * module so does what is loaded with `import()`. Gives the paths of the files that it wrote.
 */
export async function bundle(entry, outdir, { format, inlined }) {
  const used = new Set();
  function resolveImport({ path, kind, importer, resolveDir }) {
    const isInsidePackage = inlined.some((name) => importer.includes(join('node_modules', name)));
    if (kind === 'entry-point' || isInsidePackage) return undefined;
    if (path.endsWith('.cjs')) {
      const fromOutput = relative(outdir, resolve(resolveDir, path)).replaceAll('\\', '/');
      return { external: true, path: `./${fromOutput}` };
    }
    if (path.startsWith('.')) return undefined;
    if (!inlined.includes(path)) return { external: true };
    used.add(path);
    return undefined;
  }
  const { outputFiles } = await build({
    entryPoints: [entry],
    outdir,
    bundle: true,
    write: false,
    format,
    splitting: format === 'esm',
    platform: 'node',
    tsconfigRaw: {},
    // jest runs a real import() only with an experimental flag.
    supported: { 'dynamic-import': format === 'esm' },
    plugins: [{ name: 'imports', setup: (on) => on.onResolve({ filter: /./ }, resolveImport) }],
  });
  mkdirSync(outdir, { recursive: true });
  const notices = [...used].map(noticeOf).join('');
  for (const { path, text } of outputFiles) writeFileSync(path, notices + restoreClassNames(text));
  return outputFiles.map(({ path }) => path);
}
