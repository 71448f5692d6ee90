"""What `progress=True` shows."""

import sys
import time

_BAR_WIDTH = 30


class ProgressLine:
    """Rewrites one line on standard error, as terminals and notebooks can."""

    def __init__(self) -> None:
        self._start = time.monotonic()
        self._width = 0

    def __call__(self, done: int, steps: int) -> None:
        taken = time.monotonic() - self._start
        clock = f"{taken:.1f} s" if done == steps else f"{taken * (steps / done - 1):.0f} s left"
        line = f"[{'#' * (_BAR_WIDTH * done // steps):{_BAR_WIDTH}}] step {done:,} of {steps:,}, {clock}"
        self._width = max(self._width, len(line))
        print(f"\r{line:{self._width}}", end="\n" if done == steps else "", file=sys.stderr, flush=True)
