#!/bin/sh
# Runs fuzz targets one after another: run.sh [SECONDS_EACH [TARGET...]]. It needs cargo-fuzz.
# No sanitizer is used, so that stable Rust will do; overflow checks and debug assertions are on.
set -eu
cd "$(dirname "$0")"
seconds=${1:-60}
[ $# -gt 0 ] && shift
targets=${*:-$(cargo fuzz list --fuzz-dir .)}
for target in $targets; do
    mkdir -p "corpus/$target"
    seeds=$(find seeds -type d -name "$target")
    # shellcheck disable=SC2086
    cargo fuzz run --fuzz-dir . --sanitizer none --codegen-units 16 "$target" "corpus/$target" $seeds \
        -- -max_total_time="$seconds" -timeout=30 -max_len=512 -len_control=0 -print_final_stats=1
done
