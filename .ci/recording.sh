#!/usr/bin/env bash
# VTK's own reader must find in a recording what `--state` says.
# shellcheck source=.ci/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
for scene in mixed rocks hopper drum fleet particles; do
  name="$work/$scene & <ü>"
  "$release_command" run "$scene" --bodies 40 --steps 25 --every 10 --record "$name.pvd" --state "$name.csv" >/dev/null
  "$python" -B .ci/check_recording.py "$name.pvd" "$name.csv" 0 10 20 25
done

"$release_command" run spheres --bodies 100 --steps 300 --every 300 --record "$work/pile.pvd" --record-contacts \
  --state "$work/pile.csv" >/dev/null
grep -q 'name="forces"' "$work/pile.pvd"
"$python" -B .ci/check_recording.py "$work/pile.pvd" "$work/pile.csv" 0 300
