#!/usr/bin/env bash
# Runs the manual on an install, among its example files: the C++, the scenes and the commands.
# shellcheck source=.ci/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cmake --install "${release_command%/bin/throng}" --prefix "$work" >/dev/null
mapfile -t pages < <(files README.md 'docs/*.md' | sed "s|^|$root/|")
cd "$work/share/throng/examples"

# The command, cut down to a few steps of a few bodies. Of a repeated option, the last counts.
throng() {
  local small=()
  case $1 in
    view) return ;;
    bench) small=(--benchmark_list_tests) ;;
    run | compare)
      small=(--steps 4)
      [[ -e $2 ]] || small+=(--bodies 20)
      ;;
  esac
  "$work/bin/throng" "$@" "${small[@]}" >/dev/null
}

for scene in *.json; do
  [[ $("$work/bin/throng" run "$scene" --steps 120 --json) == *'"lost":0,'* ]] || fail "The example $scene fails."
done
# These are at their real sizes, which takes minutes.
for scene in grains/*.json; do
  [[ $("$work/bin/throng" run "$scene" --steps 1 --json) == *'"lost":0,'* ]] || fail "The example $scene fails."
done
cp dominoes.json scene.json

# Each block of JSON is a scene.
awk '/^```/ {file = $0 == "```json" ? FILENAME "-" FNR ".json" : ""; sub(".*/", "", file); next}
     file {print > file}' "${pages[@]}"
for scene in *.md-*.json; do throng run "$scene"; done

# The commands, and the lines that write their input.
while IFS= read -r line; do
  eval "$line" </dev/null || fail "This example fails: $line"
done < <(awk '/^```/ {inside = $0 == "```sh"} inside && /^(throng |echo |[a-z]+=)/' "${pages[@]}")

# All the C++ is one program, since the headers take most of the time.
awk '
  /^```cpp$/ {
    inside = 1
    name = "Example" ++count
    calls = calls "  " name "().run();\n"
    code = code "struct " name " : Given { void run() {\n#line " FNR + 1 " \"" FILENAME "\"\n"
    next
  }
  inside && /^```$/ {inside = 0; code = code "} };\n"}
  inside && /^#include/ {print; $0 = ""}
  inside {sub(/^int main\(\) /, ""); code = code $0 "\n"}
  END {print code "int main() {\n" calls "}"}
' "${pages[@]}" >manual.cpp
read -ra flags <<<"$(PKG_CONFIG_PATH=$work/lib/pkgconfig pkg-config --cflags --libs throng-io)"
${CXX:-c++} -std=c++20 -Werror -Wunused-result -include "$root/tests/manual/given.hpp" manual.cpp -o manual "${flags[@]}"
./manual >/dev/null
echo "The manual's examples run: $(grep -c '^struct' manual.cpp) in C++, and $(find . -name '*.json' | wc -l) scenes"
