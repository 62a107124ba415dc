// Installs the peers and Node 24 here, out of the main install, and builds the package beside them.
import { execFileSync, execSync } from 'node:child_process';
import { copyFileSync, cpSync, existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const here = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

export const NODE_24 = here('node_modules/node/bin/node');

export function install() {
  const stamp = here('node_modules/.installed.json');
  if (existsSync(stamp) && readFileSync(stamp).equals(readFileSync(here('package.json')))) return;
  execSync('npm install --no-audit --no-fund --no-package-lock --loglevel=error', {
    cwd: here('.'),
    stdio: 'inherit',
  });
  copyFileSync(here('package.json'), stamp);
}

/** Builds aside and copies over, so that a benchmark that is running keeps its files. */
export function build() {
  const target = here('node_modules/kernel-filters');
  const fresh = mkdtempSync(here('node_modules/.build-'));
  const args = ['scripts/build.mjs', fresh, '--noCheck', '--declaration', 'false'];
  execFileSync(process.execPath, args, { cwd: here('..'), stdio: 'inherit' });
  cpSync(fresh, `${target}/dist`, { recursive: true });
  copyFileSync(here('../package.json'), `${target}/package.json`);
  rmSync(fresh, { recursive: true });
}
