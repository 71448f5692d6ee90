#!/usr/bin/env bash
# Builds the wheel, and installs it where nothing was built. There it runs mypy, the tests, the manual and the examples.
# With the options of test.sh, the compiler's cache has all but the binding.
# shellcheck source=.ci/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

unset CCACHE_DEPEND
CMAKE_ARGS=-DTHRONG_WARNINGS_AS_ERRORS=ON scripts/python -c 'import throng'
mapfile -t programs < <(files "${programs_that_import_throng[@]}" | sed "s|^|$root/|")

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export PATH=$clean_python/bin:$PATH PYTHONDONTWRITEBYTECODE=1
python -m pip --quiet install --no-index --no-deps --force-reinstall --root-user-action ignore "$root"/build/dist/throng-*.whl

# mypy is silent about an installed package, so it gets a copy.
mkdir copy && cp -r "$(python -c 'import throng; print(*throng.__path__)')" copy
(cd copy && mypy --strict --cache-dir "$root/build/mypy_of_wheel" throng "${programs[@]}")

# Python's development mode guards its heap.
xvfb-run --auto-servernum python -X dev -m pytest --quiet -p no:cacheprovider "$root/tests/solver/python"

run_options=(run mixed --bodies 300 --steps 80 --json)
[[ $(throng "${run_options[@]}" | hash_in_report) == $("$release_command" "${run_options[@]}" | hash_in_report) ]] ||
  fail "The wheel's command changes the bits."

python "$root/docs/examples/python/heap_angle.py" heap.png 2>/dev/null | tee angles
grep -oP '[0-9.]+(?= degrees)' angles | sort --check --numeric-sort --unique || fail "More friction gave no steeper heap."
[[ -s heap.png ]] || fail "The example made no plot."
python "$root/docs/examples/python/rollouts.py"
