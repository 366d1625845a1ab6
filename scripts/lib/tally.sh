# shellcheck shell=bash
# Runs one test program after another, going on past failures, and sums their results. Needs `set -o pipefail`.

tally_passed=0
tally_failed=0
tally_failures=()

# tally_add NAME PASSED FAILED
tally_add() {
    tally_passed=$((tally_passed + $2))
    tally_failed=$((tally_failed + $3))
    (($3 == 0)) || tally_failures+=("$1")
}

# tally_check NAME COMMAND... counts the command as one test.
tally_check() {
    echo "== $1"
    if "${@:2}"; then tally_add "$1" 1 0; else tally_add "$1" 0 1; fi
}

# tally_suite NAME COMMAND... adds the counts of the command's last summary: Criterion's, or `N passed, N failed`.
# A command that runs no test, or fails without counting a failure, is one failure.
tally_suite() {
    local log status=0 passed failed
    echo "== $1"
    log=$(mktemp)
    "${@:2}" 2>&1 | tee "$log" || status=$?
    read -r passed failed <<<"$(sed -nE -e 's/^([0-9]+) passed, ([0-9]+) failed$/\1 \2/p' \
        -e 's/.*Synthesis: .*Passing: ([0-9]+) \| Failing: ([0-9]+).*/\1 \2/p' "$log" | tail -n 1)"
    rm "$log"
    if ((failed == 0 && (status != 0 || passed == 0))); then failed=1; fi
    tally_add "$1" "${passed:-0}" "$failed"
}

# Prints the sum, and fails if anything failed.
tally_finish() {
    echo "== total"
    ((tally_failed == 0)) || printf 'FAILED: %s\n' "${tally_failures[@]}"
    echo "$tally_passed passed, $tally_failed failed"
    ((tally_failed == 0))
}
