#!/usr/bin/env bash
# The release build and its tests, with warnings as errors.
# shellcheck source=.ci/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

unset CCACHE_DEPEND # The wheel's build matches this one only after the preprocessor.
scripts/test -DTHRONG_WARNINGS_AS_ERRORS=ON -DTHRONG_PEERS=OFF
scripts/run --bodies 1000 --steps 60
