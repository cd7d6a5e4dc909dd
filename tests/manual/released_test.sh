#!/bin/bash
# Every command of a released reference keeps its options and JSON keys, and its example runs. The
# fixtures have a line for each: COMMAND|OPTIONS|KEYS|EXAMPLE. The pages beside them hold the other
# examples of that manual, and the scripts are what that release saved of them. Never edit any of
# these to make a test pass.
set -eu
references=("$PWD"/tests/fixtures/manual-*/reference.txt)
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cp tests/fixtures/manual-*/*.aster "$folder"
cd "$folder"

for script in *.aster; do
    "$ASTERISM" --quiet --batch "$script" </dev/null
done

status=0
fail() {
    echo "$command: $1"
    status=1
}

while IFS='|' read -r command options keys example; do
    help=$("$ASTERISM" --json -c "help $command" </dev/null)
    usage=$(grep -o '"usage": "[^"]*' <<<"$help")
    listed=$(grep -o '"JSON keys: [^"]*' <<<"$help" || true)
    for option in $options; do
        grep -qF " $option" <<<"$usage" || fail "the option $option is gone"
    done
    for key in $keys; do
        grep -qw "$key" <<<"$listed" || fail "the key $key is gone"
    done
    "$ASTERISM" --quiet -c "open sample:penguins; $example" </dev/null || fail "$example"
done < <(cat "${references[@]}")
exit $status
