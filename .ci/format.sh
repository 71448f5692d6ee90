#!/usr/bin/env bash
# The quick linters.
# shellcheck source=.ci/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

files '*.cpp' '*.hpp' | xargs clang-format-19 --dry-run --Werror
files scripts .ci | xargs grep -lE '^#!.*bash|^# shellcheck shell' | xargs shellcheck --external-sources

files '*.py' | xargs "$conda_tools/bin/ruff" check --no-cache
files '*.py' | xargs "$conda_tools/bin/ruff" format --no-cache --check
files '*.py' ':!tests' ':!solver/python' "${programs_that_import_throng[@]/#/:!}" |
  xargs "$conda_tools/bin/mypy" --strict --cache-dir build/mypy
