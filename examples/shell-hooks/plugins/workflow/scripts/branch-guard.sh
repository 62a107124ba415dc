#!/usr/bin/env bash
# The matcher has already found a commit in the command line, so only the branch is left to check.
set -euo pipefail

branch=$(git branch --show-current)
case $branch in
main | master | development | develop)
  echo "The branch $branch is protected. Switch to a feature branch, then commit." >&2
  exit 2
  ;;
esac
