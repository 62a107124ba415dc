// Installs the peers and Node 24 here, out of the main install, and builds the package beside them.
import { execSync, spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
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

export function build() {
  const target = here('node_modules/kernel-filters');
  mkdirSync(target, { recursive: true });
  copyFileSync(here('../package.json'), `${target}/package.json`);
  const tsc = here('../node_modules/typescript/bin/tsc');
  const args = ['-p', here('../tsconfig.build.json'), '--noCheck', '--declaration', 'false'];
  const { status } = spawnSync(process.execPath, [tsc, ...args, '--outDir', `${target}/dist`], {
    stdio: 'inherit',
  });
  if (status !== 0) throw new Error('The package does not build.');
}
