"""Lists what shared libraries export of throng, and fails on an internal symbol or on one of a library that throng hides.

Usage: check_exports.py [--private] LIBRARY...    from the root. --private also allows what throng's libraries lend to
each other.
"""

import re
import subprocess
import sys
from pathlib import Path

COMPILED_IN = re.compile(r"\b(fmt|Eigen|xsimd|nlohmann|tinyobj|mapbox)::|\bXXH")
INTERNAL = re.compile(r"^[^(<]*\bthrong::(detail|geometry|input|io::recording)::")


def words_between(marker: str) -> set[str]:
    """The words of code in the parts of the headers that begin with this marker."""
    code = "".join(path.read_text() for top in ("core", "kernels", "solver") for path in Path(top).rglob("*.hpp"))
    parts = re.findall(rf"^{marker}$(.*?)^THRONG_END_EXPORT$", re.sub("//.*", "", code), re.MULTILINE | re.DOTALL)
    return set(re.findall(r"\w+", " ".join(parts)))


def exports_of(library: str) -> list[str]:
    nm = ["nm", "--dynamic", "--defined-only", "--demangle", "--just-symbols", library]
    return sorted(set(subprocess.run(nm, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()))


def own_name(symbol: str) -> str | None:
    """The qualified name of a function or class of throng's, as against an instance of another library's template."""
    found = re.match(r"[^(<]*?\b(throng::[\w:~]+)", symbol)
    return found[1] if found else None


def main() -> int:
    libraries = [word for word in sys.argv[1:] if word != "--private"]
    public = words_between("THRONG_BEGIN_EXPORT") | {"throng", "io", "kernels"}
    private = public | words_between("THRONG_BEGIN_PRIVATE_EXPORT") | {"detail", "geometry", "input"}
    faults = [
        f"{path} has no THRONG_BEGIN_EXPORT"
        for top in ("core", "kernels", "solver")
        for path in Path(top).rglob("include/throng/*.hpp")
        if "THRONG_BEGIN_EXPORT" not in path.read_text()
    ]
    for library in libraries:
        symbols = exports_of(library)
        names = sorted({name for name in map(own_name, symbols) if name})
        print(f"{library} exports {len(symbols)} symbols. throng's are:", *names)
        allowed = private if "--private" in sys.argv else public
        leaked = [name for name in names if not set(re.findall(r"\w+", name)) <= allowed]
        if "--private" not in sys.argv:
            leaked += filter(INTERNAL.search, names)
        leaked += (symbol for symbol in symbols if not own_name(symbol) and COMPILED_IN.search(symbol))
        faults += (f"{library} exports {symbol}" for symbol in leaked)
        if not names:
            faults.append(f"{library} exports nothing of throng's")
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
