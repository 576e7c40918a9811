#!/usr/bin/env bash
# Tries a built caveman, from the checkout's root: its grammars, store, worker, font and a launch.
set -euxo pipefail
caveman=$1
scratch=$(mktemp -d)
export CAVEMAN_HOME=$scratch/home

"$caveman" tools compress --json fixtures/outputs/source.txt | grep '"type": "source"'

# Large enough to be shortened in a worker.
for _ in {1..100}; do cat fixtures/outputs/log.txt; done >"$scratch/large.log"
view=$("$caveman" shrink -- tee <"$scratch/large.log")
[[ $view =~ ccr_[0-9a-f]+ ]]
"$caveman" tools retrieve "${BASH_REMATCH[0]}" | cmp - "$scratch/large.log"

"$caveman" tools pixel --out "$scratch/pages" fixtures/outputs/log.txt
test -s "$scratch/pages/page-1.png"

"$caveman" run -- printenv ANTHROPIC_BASE_URL | grep '^http://127.0.0.1:'
