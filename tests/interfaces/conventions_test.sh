#!/bin/bash
# What a shell's user expects of any program: pipes, #! lines and exit statuses.
set -eux
cd "$(mktemp -d)"
PATH=$(dirname "$ASTERISM"):$PATH

# More than a pipe holds, so that asterism is still writing when its reader leaves.
yes 'help open' | head -n 500 >long.aster
ends_quietly() {
    asterism "$@" --batch long.aster 2>errors | head -n 1 >first
    [ "${PIPESTATUS[0]}" -eq $((128 + $(kill -l PIPE))) ] && [ -s first ] && [ ! -s errors ]
}
ends_quietly
ends_quietly --json
(trap '' PIPE && ends_quietly)

status=0
asterism -c help >/dev/full 2>errors || status=$?
[ $status -eq 1 ]
grep -q 'standard output' errors

mkdir 'a folder'
cat >'a folder/groups' <<'END'
#!/usr/bin/env -S asterism --batch
open sample:iris; kmeans k=$K; export $OUT kmeans
END
chmod +x 'a folder/groups'
'a folder/groups' --json K=2 'OUT=two groups.csv' | grep -q '"sizes": \[100, 50\]'
[ "$(wc -l <'two groups.csv')" -eq 151 ]

status=0
'a folder/groups' K=2 2>errors || status=$?
[ $status -eq 1 ]
grep -q '^a folder/groups:2: \$OUT has no value' errors

mkdir home
HOME=$PWD/home XDG_STATE_HOME= XDG_CONFIG_HOME= asterism -c 'open sample:iris; pca'
[ -z "$(ls -A home)" ]
