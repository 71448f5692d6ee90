"""The granular processes of docs/validation.md: how each is run and measured, and how the page shows it."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[2] / "bench/peers"))  # For `dem`, which the race uses too.
