# Shared by the tests of the built-in labs in text. Set `lab`, source this, make attempts, and call grade_attempts.
. "$TBDR_SOURCE_DIR/tests/support/script.sh"
need jq glslangValidator
solution=$TBDR_SOURCE_DIR/labs/$lab/solution
quietly "$TBDR" lab new "$lab" starter
attempts=()

# attempt NAME FROM POINTS copies the starter or the solution to NAME, to be edited. POINTS is what it must earn: the
# picture's, and then each budget's. A "!NAME" after them is the first condition that it must fail: the
# picture, or a budget with no points.
attempt() {
    cp -r starter "$1"
    [ "$2" = starter ] || cp "$solution"/*.* "$1"
    echo "lab = $lab" >"$1/answers.ini"
    echo "$1 $3" >>wanted.txt
    attempts+=("$1")
    current=$1
}

# edit FILE SED_SCRIPT and put FILE change the last attempt.
edit() {
    sed -e "$2" "$current/$1" >edited
    ! cmp -s edited "$current/$1" || fail "$current: $2 changes nothing in $1"
    mv edited "$current/$1"
}
put() { cat >"$current/$1"; }

# Two shortcuts that any lab has. $1 is a zero for each check that has points.
attempt_common_shortcuts() {
    attempt constant-picture starter "$1 !picture"
    printf '[frame]\nlab-inputs = inputs.ini\n[pass flat]\ncolor = flat\nclear = 202020\n' | put frame.ini
    attempt smaller-target starter "$1 !picture"
    printf '[frame]\nlab-inputs = inputs.ini\n[pass flat]\ncolor = flat\nscale = 1/2\n' | put frame.ini
}

# Also grades the starter and the solution, each at $TBDR_TEST_EFFORT seeds.
grade_attempts() {
    # Two frames show what one carries to the next, and a third only takes time.
    quietly "$TBDR" lab new "$lab" brief --lecturer
    sed -i "s/^format.*/&\nframes = ${frames:-2}/" brief/lab.ini
    "$TBDR" lab check "${attempts[@]}" --lab ./brief --seed 2 --json grades.json >report.txt 2>&1 || true
    jq -r '.submissions[] | [.tests[] | select(.kind != "prediction")] as $checks
        | [$checks[] | select(.max_score > 0) | .score] as $points
        | [$checks[] | select(.status != "passed" and (.name == "picture" or .max_score == 0))
            | select(.output | contains("no points until") | not) | "!" + .name][:1] as $broken
        | [.student, $points[], $broken[]] | map(tostring) | join(" ")' grades.json >earned.txt
    diff wanted.txt earned.txt || fail "$(cat report.txt)"
    # An attempt with a slip in its text would earn nothing too, and prove nothing.
    jq -e '[.submissions[] | select(.student != "smaller-target") | .tests[1].output | contains("not measured")]
        | any | not' grades.json >/dev/null || fail "an attempt did not run: $(cat report.txt)"

    # The model answers earn their credit by default, and none under another name. Each name has its own seed.
    local seed
    cp -r "$solution" solution
    for seed in $(seq "${TBDR_TEST_EFFORT:-1}"); do
        cp -r starter "unsolved-$seed"
        cp -r "$solution" "copier-$seed"
        sed -i "s/^student.*/student = copier-$seed/" "copier-$seed/answers.ini"
    done
    "$TBDR" lab check solution unsolved-* copier-* --lab "$lab" --seed 1 --json grades.json >report.txt 2>&1 || true
    jq -e '.submissions | length > 2 and all(.verified and
        if .student == "solution" then .status == "passed" and .score == 10
        elif .student | startswith("copier") then all(.tests[]; (.status == "passed") == (.kind != "prediction"))
        else .score == 1 and .tests[0].status == "passed" end)' grades.json >/dev/null || fail "$(cat report.txt)"
}
