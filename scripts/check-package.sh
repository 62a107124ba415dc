#!/usr/bin/env bash
# Installs the package outside the checkout, from its tarball and from its git URL, and uses it there.
set -euo pipefail
repo=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

use_package() {
  local source=$1 openai=$2
  cd "$(mktemp -d -p "$work")"
  echo '{ "private": true }' >package.json
  npm install --no-audit --no-fund --loglevel=error "$source" "$openai" zod typescript@6 @types/node@20
  cp "$repo"/scripts/consumer/* .
  npx --no-install kernel-filters demo >demo.txt
  grep -q terminated demo.txt
  node imports.mjs
  # One program, compiled as an ES module and as CommonJS.
  cp app.ts app.mts
  cp app.ts app.cts
  npx --no-install tsc --strict --module nodenext --target es2023 --types node app.mts app.cts rooms.mts
  node app.mjs
  node app.cjs
  echo "The package works from $source with $openai"
}

cd "$repo"
npm pack --loglevel=error --pack-destination "$work" >/dev/null
use_package "$work"/kernel-filters-*.tgz openai@6
use_package "git+file://$repo#$(git -C "$repo" rev-parse HEAD)" openai@7
