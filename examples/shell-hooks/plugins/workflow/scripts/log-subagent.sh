#!/usr/bin/env bash
set -euo pipefail

echo "$(date -u +%FT%TZ) a subagent finished" >>"$CLAUDE_PROJECT_DIR/.ai/subagents.log"
