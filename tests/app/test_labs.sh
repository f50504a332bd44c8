# Every built-in lab: its starter draws the right picture but fails, and its model solution passes.
. "$TBDR_SOURCE_DIR/tests/support/script.sh"
need jq

labs=$("$TBDR" lab list --json - | jq -r '.labs[].name')
[ "$(echo "$labs" | sort)" = "$(ls "$TBDR_SOURCE_DIR/labs")" ] || fail "the built-in labs are not those of labs/"

for lab in $labs; do
    quietly "$TBDR" lab new "$lab" starter-$lab
    [ "$(cd starter-$lab && LC_ALL=C ls | xargs)" = "README.md answers.ini lab.h picture.png scene.c" ] ||
        fail "$lab: handed out $(ls starter-$lab)"
    for question in $(sed -n 's/ =$//p' starter-$lab/answers.ini); do
        grep -qF "\`$question\`" starter-$lab/README.md || fail "$lab: the handout does not ask $question"
    done

    "$TBDR" lab check starter-$lab "$TBDR_SOURCE_DIR/labs/$lab/solution" --seed 1 --json grades.json >report.txt 2>&1 &&
        fail "$lab: the starter passes"
    jq -e '.submissions as [$starter, $solution]
        | $starter.score == 1 and $starter.tests[0].status == "passed"
        and $solution.status == "passed" and $solution.score == 10' grades.json >/dev/null || fail "$(cat report.txt)"
done
