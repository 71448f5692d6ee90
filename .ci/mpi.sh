#!/usr/bin/env bash
# throng-mpi ends in the states of throng on any number of ranks, and ends well after a fault.
# It takes the programs of the release build, or of the build in the folder $1.
# shellcheck source=.ci/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

bin=$(realpath "${1:-build/release}/bin")
[[ -x $bin/throng-mpi ]] || fail "There is no throng-mpi in $bin."
work=$(mktemp -d)
trap 'jobs -p | xargs -r kill; rm -rf "$work"' EXIT
cd "$work"

# Once a rank has failed, mpirun would wait for seconds before it ends the others.
export OMPI_MCA_odls_base_sigkill_timeout=0

# command_for RANKS sets `run` to the start of a command. With 0 it is plain throng.
command_for() {
  run=("$bin/throng")
  if (($1 > 0)); then
    local_mpirun "$1"
    run=("${mpirun[@]}" --timeout 120 "$bin/throng-mpi")
  fi
  run+=(run --json)
}

# run_on RANKS ARGUMENT...
run_on() {
  command_for "$1"
  "${run[@]}" "${@:2}" </dev/null
}

hash_on() {
  run_on "$@" | hash_in_report
}

# expect_hash HASH RANKS ARGUMENT...
expect_hash() {
  local found
  found=$(hash_on "${@:2}")
  [[ $found == "$1" ]] || fail "On $2 ranks, ${*:3} ends as $found, not $1."
}

# The flow carries grains along the longest side, across which the ranks are cut, and through its periodic ends.
cat >flow.json <<'END'
{
  "sleep": false,
  "gravity": [3, -9, 0],
  "periodic": {"x": [0, 48], "z": [0, 8]},
  "planes": [{}],
  "fill": {"region": {"min": [0, 0, 0], "max": [48, 3, 8]}, "size": [0.4, 0.5], "count": 4400, "velocity": [8, 0, 0]},
  "feeds": [{"region": {"min": [20, 3, 0], "max": [28, 5, 8]}, "size": 0.5, "count_rate": 300, "velocity": [8, -4, 0]}],
  "outlets": [{"region": {"min": [10, 0, 0], "max": [11, 1, 4]}}]
}
END
for scene in {spheres,mixed,gas}" --bodies 4400" flow.json; do
  read -ra options <<<"$scene --steps 40"
  expected=$(hash_on 0 "${options[@]}")
  for ranks in 1 2 3 4; do expect_hash "$expected" "$ranks" "${options[@]}"; done
  echo "same bits on 1 to 4 ranks: $scene"
done

run_on 3 flow.json --steps 15 --save flow.throng >/dev/null
run_on 2 flow.throng --steps 15 --save flow.throng >/dev/null
expect_hash "$expected" 0 flow.throng --steps 10
echo "same bits from 3 ranks to 2, and then to none"

# expect_same_failure STATUS ARGUMENT... Its messages are those of plain throng, and come once.
expect_same_failure() {
  local ranks status
  for ranks in 0 2; do
    status=0
    run_on "$ranks" "${@:2}" --state "state$ranks.csv" --contacts "contacts$ranks.csv" >/dev/null 2>"said$ranks" ||
      status=$?
    [[ $status == "$1" ]] || fail "On $ranks ranks, ${*:2} gives the status $status: $(cat "said$ranks")"
  done
  grep -v "again, to get back" said2 | diff said0 - || fail "On ranks, ${*:2} gives other messages."
}
echo '{"bodies": [{"radius": -1}]}' >bad.json
expect_same_failure 2 bad.json
# After a dozen steps, one body nears the limit of 1e15 m.
cat >ghost.json <<'END'
{
  "sleep": false,
  "planes": [{}],
  "bodies": [{"mask": 0, "position": [4e14, 9, 0], "velocity": [5e14, 0, 0]}],
  "fill": {"region": {"min": [0, 0, 0], "max": [48, 3, 8]}, "size": 0.45, "count": 4400}
}
END
expect_same_failure 1 ghost.json
for table in state contacts; do
  cmp "${table}0.csv" "${table}2.csv" || fail "After a failed step, ranks write another $table table."
done
echo "bad input and a failed step give one message"

# signal_a_rank SIGNAL sends it to the last rank of a run that has begun to save, and sets `status` to the run's.
signal_a_rank() {
  rm -f gas.throng
  command_for 2
  "${run[@]}" gas --bodies 4400 --steps 1000000 --save gas.throng --save-every 0 </dev/null >report 2>said &
  until [[ -e gas.throng ]]; do
    kill -0 $! || fail "The run has ended by itself: $(cat said)"
    sleep 0.02
  done
  kill "-$1" "$(pgrep --newest --parent $!)"
  status=0
  wait $! || status=$?
}

# The checkpoint must hold what one process has after as many steps.
expect_whole_checkpoint() {
  local seconds
  run_on 0 gas.throng --steps 0 >resumed
  seconds=$(grep -oP '"time":\K[^,]+' resumed)
  expect_hash "$(hash_in_report <resumed)" 0 gas --bodies 4400 --time "$seconds"
}

signal_a_rank TERM
[[ $status == 143 && $(cat report) == *'"interrupted":true'* ]] || fail "SIGTERM gives the status $status: $(cat said)"
expect_hash "$(hash_in_report <report)" 0 gas.throng --steps 0
expect_whole_checkpoint
signal_a_rank KILL
[[ $status == 137 ]] || fail "A killed rank gives the status $status: $(cat said)"
expect_whole_checkpoint
echo "SIGTERM saves, and a killed rank leaves the last checkpoint whole"
