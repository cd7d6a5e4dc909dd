#!/bin/bash
# The archive runs from any folder, through a link, on nothing of the system's but the C library.
set -eux
name=asterism-$("$ASTERISM" --version | cut -d' ' -f2)-$(uname -m)
cd "$(mktemp -d)"
mkdir 'my tools'
tar -C 'my tools' -xzf "$(dirname "$ASTERISM")/$name.tar.gz"
[ "$(ls 'my tools')" = "$name" ]
ln -s "my tools/$name/bin/asterism" link

env -i LD_DEBUG=libs LD_DEBUG_OUTPUT=loaded ./link -c 'open sample:penguins; kmeans k=3
    expect sizes 132 123 87; figure a.pdf; export a.sav; open a.sav' 2>errors
[ ! -s errors ]
grep -aq DejaVuSans a.pdf

libraries=$(sed -n 's/.*calling init: //p' "$(grep -l libsleef loaded.*)")
grep -q "my tools/$name/lib/libsleef" <<<"$libraries"
for library in $(grep -v 'my tools' <<<"$libraries"); do
    dpkg-query -L libc6 | grep -q "/${library##*/}$"
done

grep -q libreadline "my tools/$name/licences/README"
[ -s "my tools/$name/licences/libreadline8.txt" ]
[ -s "my tools/$name/share/terminfo/x/xterm-kitty" ]
