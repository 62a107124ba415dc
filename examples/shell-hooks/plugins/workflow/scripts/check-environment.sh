#!/usr/bin/env bash
# Exit code 2 refuses the session. What is printed on success becomes context for the model.
set -euo pipefail

refuse() {
  echo "$1" >&2
  exit 2
}

[[ -f .ai/config.yaml ]] || refuse "The project has no .ai/config.yaml."

running=$(node --version)
if [[ -f .nvmrc ]]; then
  wanted=$(tr -d 'v[:space:]' <.nvmrc)
  # An alias such as lts/* names no version to compare with.
  if [[ $wanted == [0-9]* && $running. != "v$wanted".* ]]; then
    refuse ".nvmrc asks for Node $wanted, and this is $running."
  fi
fi

echo "The environment is in order: Node $running, branch $(git branch --show-current)."
