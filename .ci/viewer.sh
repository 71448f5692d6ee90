#!/usr/bin/env bash
# The viewer as it is installed: without a display, in pictures, and in a window that is sent keys.
# Its argument is the build, by default build/release.
# shellcheck source=.ci/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

work=$root/build/viewer
throng=$work/prefix/bin/throng

# Fails unless the viewer ends with the status $1, and says $2.
expect_refusal() {
  local message status=0
  message=$("$throng" view "${@:3}" 2>&1) || status=$?
  [[ $status == "$1" && $message == *"$2"* ]] || fail "view ${*:3} ends with $status, and says: $message"
}

# The percentage of a picture that has the orange of a body that is awake. Nothing else in it is warm.
orange_in() {
  pngtopnm "$1" | pnmtoplainpnm | tail -n +4 | tr -s ' ' '\n' | grep . | paste - - - |
    awk '$1 > $3 + 40 {n++} END {print int(100 * n / NR)}'
}

check_pictures() {
  local scene share
  for scene in spheres boxes hulls drum; do
    "$throng" view "$scene" --bodies 100 --steps 30 --colour sleep --size 160x120 --screenshot "$scene.png"
    share=$(orange_in "$scene.png")
    ((share >= 3 && share <= 50)) || fail "Bodies fill $share% of the picture of $scene."
  done

  # A ball far from the origin, behind a wall that turns to glass unless it is told not to.
  echo '{"bodies": [{"shape": "sphere", "radius": 1, "position": [1e9, 0, 0]},
    {"shape": "box", "half_extents": [1.1, 1.1, 0.01], "position": [1e9, 0, 1.1], "motion": "static"}]}' >ball.json
  local view=("$throng" view ball.json --colour sleep --size 120x120 --screenshot ball.png)
  "${view[@]}" --camera 0,0 --scenery solid
  (($(orange_in ball.png) == 0)) || fail "The wall does not hide the ball."
  "${view[@]}" --camera 0,0
  share=$(orange_in ball.png)
  # To fit the wall in, the eye is d = 1.11 + 1.05 * 1.1 / 0.3 m from the ball, which covers pi / (0.6^2 (d^2 - 1)).
  ((share >= 35 && share <= 38)) || fail "The ball fills $share% of its picture, not 37%."

  # A joint is marked, and a sensor hides nothing.
  echo '{"bodies": [{"radius": 1}, {"shape": "box", "half_extents": [1.1, 1.1, 0.01], "position": [0, 0, 1.1],
    "motion": "static", "sensor": true}], "joints": [{"kind": "hinge", "a": 0, "axis": [1, 0, 0]}]}' >hinge.json
  view=("$throng" view hinge.json --colour sleep --camera "0,0" --scenery solid --size 120x120)
  "${view[@]}" --screenshot hinge.png
  "${view[@]}" --screenshot bare_hinge.png --hide-joints
  ! cmp -s hinge.png bare_hinge.png || fail "The hinge is not marked."
  (($(orange_in hinge.png) >= 25)) || fail "The sensor hides the ball."

  # A world that starts empty is framed by its feed, which has room for just one ball.
  echo '{"gravity": [0, 0, 0], "feeds": [{"region": {"min": [50, 0, 0], "max": [50.011, 0.011, 0.011]},
    "size": 0.01, "count": 1, "from": 0.01}]}' >feed.json
  "$throng" view feed.json --steps 2 --colour sleep --camera 0,0 --size 120x120 --screenshot feed.png
  share=$(orange_in feed.png)
  ((share >= 30 && share <= 42)) || fail "The fed ball fills $share% of its picture."
}

wait_for_title() {
  timeout 20 xdotool search --sync --name "$1" >/dev/null || fail "No window came to be called: $1"
}

check_window() {
  timeout 40 "$throng" view tower --bodies 3 --steps 2 --size 320x240 &
  local viewer=$!
  wait_for_title 'tower, paused at step 2$'
  xdotool mousemove 310 230 key h n n
  wait_for_title 'paused at step 4$'
  xdotool key r
  wait_for_title 'paused at step 0$'
  xdotool key 4 p space
  wait_for_title 'throng: tower$'
  xdotool key ctrl+q
  wait "$viewer" || fail "The viewer did not end cleanly."
  (($(orange_in throng-1.png) >= 3)) || fail "The picture that P saved shows no bodies."
}

# The percentage of a window of size $1 that the panels cover.
panels_in() {
  local view=("$throng" view tower --bodies 3 --size "$1")
  "${view[@]}" --screenshot bare.png
  "${view[@]}" --screenshot panels.png --show-panel
  pamarith -difference <(pngtopnm bare.png) <(pngtopnm panels.png) | ppmhist -noheader |
    awk '{all += $5} $1 + $2 + $3 > 0 {covered += $5} END {print int(100 * covered / all)}'
}

check_desktop_scale() {
  local usual small large
  usual=$(panels_in 1280x800)
  xprop -root -format RESOURCE_MANAGER 8s -set RESOURCE_MANAGER 'Xft.dpi: 144'
  small=$(panels_in 1280x800)
  large=$(panels_in 1920x1200)
  xprop -root -remove RESOURCE_MANAGER
  ((usual >= 10 && small <= 25 && large >= usual - 2 && large <= usual + 2)) ||
    fail "The panels cover $usual% of the window. At a scale of 150%, they cover $small%, and $large% of a larger one."
}

# A number of bodies counts when Enter is pressed, and not before.
check_typing() {
  timeout 60 "$throng" view tower --bodies 3 --steps 2 --size 640x240 &
  local viewer=$!
  wait_for_title 'paused at step 2$'
  xdotool mousemove 100 123 sleep 0.5 mousedown 1 sleep 0.5 mouseup 1 sleep 0.5 key 7 sleep 0.5
  wait_for_title 'paused at step 2$'
  xdotool keydown Return
  wait_for_title 'paused at step 0$'
  xdotool keyup Return sleep 0.5 key ctrl+q
  wait "$viewer" || fail "The viewer did not end cleanly."
}

if [[ ${1:-} == --on-display ]]; then
  cd "$work"
  check_pictures
  check_desktop_scale
  check_window
  check_typing
  exit
fi

# Of the builds of ImGui that these checks can install, those that are new enough to assert this have no assertions.
! grep -zoP 'ImGui::Input(Int|Float|Double|Scalar)[^;]*EnterReturnsTrue' bench/viewer/window/*.cpp ||
  fail "ImGui 1.91.4 to 1.92.7 abort on EnterReturnsTrue in a field for numbers."

rm -rf "$work"
cmake --install "${1:-build/release}" --prefix "$work/prefix" >/dev/null

unset DISPLAY WAYLAND_DISPLAY
export XDG_RUNTIME_DIR=$work # Where newer GLFW looks for Wayland, even so.
expect_refusal 1 "there is no display" tower
expect_refusal 2 "no such file" missing.json
expect_refusal 2 "--size" tower --size 100
expect_refusal 2 "--camera" tower --camera 0,91
expect_refusal 2 "must end in .png" tower --screenshot tower.jpg
expect_refusal 2 "$work/missing" tower --screenshot "$work/missing/tower.png"
xvfb-run --auto-servernum --server-args='-screen 0 640x240x24 -noreset' bash .ci/viewer.sh --on-display
