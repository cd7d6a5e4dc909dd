#!/bin/bash
# Any number of ranks and threads prints and writes exactly what one process does.
. tests/mpi/common

cat >script <<'END'
open sample:penguins
parallel runs=30
network
stability of=network runs=30
sweep kmeans k=1..7
sweep gmm k=2..2
sweep lpa k=1..2 draws=19 n_init=2
lpa k=2
kmeans k=3
stability runs=70
stability by=method
verdict twins=19 runs=10
taxometric samples=3
discover
kmeans k=3
twin on
twin off
export out.csv
figure out.svg
report out.md
save out.aster
END

# in_folder NAME LAUNCHER...: the JSON, less its timings and folder, joins the written files.
in_folder() {
    mkdir "$1"
    (cd "$1" && "${@:2}" <../script >../json)
    sed "s/\"seconds\": [^,]*//; s|/$1/|/|" json >"$1/json"
}
call='--json --batch -'
in_folder one asterism --threads 1 $call
[ "$(wc -l <one/json)" -eq "$(wc -l <script)" ]

in_folder alone asterism-mpi --threads 1 $call
in_folder two launch -n 2 asterism-mpi --threads 1 $call
in_folder uneven launch -n 1 asterism-mpi --threads 1 $call : -n 2 asterism-mpi --threads 2 $call
for folder in alone two uneven; do
    diff -r one $folder
done

text='open sample:iris; sweep kmeans k=1..4; plot'
diff <(asterism -c "$text") <(TERM=xterm launch -n 2 asterism-mpi -c "$text")

# Ranks that share cores divide them, rather than each starting a thread for every one.
cores=$(asterism --json -c set | sed 's/.*"threads": \([0-9]*\).*/\1/')
launch -n 2 asterism-mpi -c "set; expect threads $((cores > 1 ? cores / 2 : 1))"

if ldd "$ASTERISM" | grep libmpi; then
    exit 1
fi
