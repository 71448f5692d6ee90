"""Fails on an include that points up, on a source that is in no layer, and on a path in the manual that names nothing.

Usage: check_layers.py FILE...    with all the files of the repository, from its root
"""

import re
import sys
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path

# From the bottom up: a file may include its own layer and those before it. Subfolders share their parent's layer.
LAYERS = """
    core soa
    kernels/: include dispatch common bodies broad_phase collision averaged joints methods queries thrusters public
    solver/:  include support shapes bodies ranks casts broad_phase queries contacts joints narrow_phase continuous sleep
    solver/:  reports sensors thrusters packing processes averaged methods step checkpoint world geometry io mpi
    bench/:   common scenes benchmarks command viewer peers validation
    solver/:  python/bridge python/api
    tests
"""
TESTS_THAT_MIRROR_NOTHING = ("physics", "support", "data", "fuzz", "manual", "packaging")

Tree = dict[str, str]  # The text of each file, by its path.


def layer_folders() -> Iterator[str]:
    for line in LAYERS.splitlines():
        parent, _, names = line.strip().rpartition(":")
        yield from (f"{parent}{name}/" for name in names.split())


FOLDERS = list(layer_folders())


def layer_of(path: str) -> str | None:
    return next((folder for folder in FOLDERS if path.startswith(folder)), None)


def is_source(path: str) -> bool:
    return path.endswith((".cpp", ".hpp"))


def include_faults(tree: Tree) -> Iterator[str]:
    public = {path.partition("/include/")[2]: path for path in tree if "/include/throng/" in path}
    for path in filter(is_source, tree):
        if not (own := layer_of(path)):
            yield f"{path} is in no layer"
            continue
        for mark, name in re.findall(r'^\s*#\s*include\s*(["<])(.+?)[">]', tree[path], re.MULTILINE):
            target = public.get(name, name)
            if target not in tree:
                if mark == '"':
                    yield f"{path} includes {name}, which is no path from the root"
            elif (other := layer_of(target)) and FOLDERS.index(other) > FOLDERS.index(own):
                yield f"{path} includes {name}, but {other} is above {own}"


def mirror_faults(tree: Tree) -> Iterator[str]:
    for folder in sorted({Path(path).parent for path in tree if path.startswith("tests/") and is_source(path)}):
        mirrored = folder.relative_to("tests")
        if mirrored.parts[:1] and mirrored.parts[0] in TESTS_THAT_MIRROR_NOTHING:
            continue
        if not any(path.startswith(f"{mirrored}/") and is_source(path) for path in tree):
            yield f"{folder}/ mirrors no source folder"


def manual_faults(tree: Tree) -> Iterator[str]:
    """A word in backticks counts as a path if it starts in a top folder, or ends like a source's name."""
    tops = tuple({path.partition("/")[0] + "/" for path in tree if "/" in path})
    for page in (path for path in tree if path == "README.md" or fnmatchcase(path, "docs/*.md")):
        prose = re.sub(r"^```.*?^```", "", tree[page], flags=re.MULTILINE | re.DOTALL)
        for word in (word.strip("<>") for span in re.findall(r"`([^`]+)`", prose) for word in span.split()):
            if word.startswith(tops):
                pattern = re.sub(r"\b[A-Z]{3,}\b", "*", word.rstrip("/"))  # Capitals stand for any name.
                found = any(fnmatchcase(path, pattern) or fnmatchcase(path, f"{pattern}/*") for path in tree)
            else:
                found = not is_source(word) or any(fnmatchcase(f"/{path}", f"*/{word}") for path in tree)
            if not found:
                yield f"{page} names {word}, which does not exist"


def faults(tree: Tree) -> list[str]:
    return [*include_faults(tree), *mirror_faults(tree), *manual_faults(tree)]


def prove_that_it_can_fail() -> None:
    sound = {
        "core/a.hpp": "",
        "solver/include/throng/a.hpp": '#include "core/a.hpp"',
        "solver/step/a.hpp": "#include <throng/a.hpp>",
        "solver/io/include/throng/io.hpp": "",
        "tests/solver/step/a.cpp": '#include "solver/step/a.hpp"',
        "docs/a.md": "`solver/step/`, `a.hpp` and `<throng/io.hpp>`",
    }
    for path, text in [
        ("solver/sleep/inner/b.cpp", '#include "solver/step/a.hpp"'),
        ("solver/sleep/b.cpp", '#include "../step/a.hpp"'),
        ("core/b.cpp", "#include <throng/a.hpp>"),
        ("solver/world/b.cpp", "#include <throng/io.hpp>"),
        ("solver/b.cpp", ""),
        ("solver/stray/b.cpp", ""),
        ("tests/solver/stray/b.cpp", ""),
        ("docs/b.md", "`solver/stray/`"),
        ("docs/b.md", "`stray.hpp`"),
    ]:
        if faults(sound) or len(faults(sound | {path: text})) != 1:
            sys.exit(f"The check itself is broken: it should find one fault with {path}: {text}")


def main(paths: list[str]) -> None:
    prove_that_it_can_fail()
    files = [Path(path) for path in paths if Path(path).is_file()]
    tree = {str(file): file.read_text() if file.suffix in (".cpp", ".hpp", ".md") else "" for file in files}
    if found := faults(tree):
        sys.exit("\n".join(found))
    print(f"{sum(map(is_source, tree))} sources keep to {len(FOLDERS)} layers")


if __name__ == "__main__":
    main(sys.argv[1:])
