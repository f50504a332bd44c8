#!/usr/bin/env bash
# The program's PNG and JSON files are the same at 1, 2 and 7 threads.
source "$TBDR_SOURCE_DIR/tests/app/support/checks.sh"

for scene in loadstore deferred "$TBDR_SOURCE_DIR/tests/app/frames/five-passes.ini"; do
    for threads in 1 2 7; do
        report "t$threads" "$scene" --size 203x117 --frame 5 --threads $threads
        same t1.png "t$threads.png"
        same t1.json "t$threads.json"
    done
done
