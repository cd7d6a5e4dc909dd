#!/bin/sh
# Under a cap on threads, a figure is declined; Pango would end the program. Only root can try
# this, by becoming a user who runs nothing else.
set -eu
stranger="setpriv --reuid 54321 --regid 54321 --clear-groups"
$stranger true || exit 0

folder=$(mktemp -d -p /tmp)
trap 'rm -rf "$folder"' EXIT
chmod 777 "$folder"
cp "$ASTERISM" "$folder/asterism"
cd "$folder"

status=0
$stranger prlimit --nproc=4 \
    ./asterism -c 'open sample:iris; kmeans k=3; figure f.png' >output 2>&1 || status=$?
cat output
[ $status = 1 ]
grep -q 'ulimit -u' output
