# A class in text, graded by `lab check` and by an exported bundle.
. "$TBDR_SOURCE_DIR/tests/support/script.sh"
need jq glslangValidator

mkdir grey class
cat >grey/frame.ini <<'INI'
[pass main]
color = screen, rgba8unorm
draw = fullscreen fragment=grey.frag
INI
printf '#version 450\nlayout(location = 0) out vec4 color;\nvoid main() { color = vec4(0.25); }\n' >grey/grey.frag
echo '; This lab has no inputs.' >grey/inputs.ini
cp "$TBDR_SOURCE_DIR/examples/ring.c" grey/scene.c
cat >grey/lab.ini <<'INI'
[lab]
format = 2
size = 64x48
frames = 1
[budget stores]
measure = dram.streams.attachment
at_most = 4 * pixels
[question stored]
text = How many bytes are stored for each pixel?
answer = dram.streams.attachment / pixels
unit = bytes/pixel
INI
holds() { jq -e "$2" "$1" >/dev/null || fail "$2: $(cat "$1")"; }

# Four bytes a pixel would be everyone's answer, so a sheet of one's own asks for a multiple of it.
for name in ada bo; do quietly "$TBDR" lab new grey class/$name --student $name; done
echo "stored = $(sed -n 's/.*: write \(.*\)YOUR ANSWER.*/\14 bytes)/p' class/ada/answers.ini)" >>class/ada/answers.ini
echo "stored = 4" >>class/bo/answers.ini
"$TBDR" lab check class/bo >log 2>&1 && fail "the factor was not asked for"
grep -q 'your sheet asks for [0-9]* times that' log || fail "$(cat log)"
quietly "$TBDR" lab new grey class/cy --language c

# Without a C compiler, only the submission in C goes without a grade.
CC=no-such-compiler "$TBDR" lab check class/* --lab grey --trust-native-code --csv grades.csv --json grades.json >log 2>&1 &&
    fail "everyone passed"
holds grades.json '[.submissions[] | [.score, .verified]] == [[3, true], [2, true], [null, false]]'
grep -q "^ada,.*,true,$(jq '.submissions[0] | 4 * .width * .height' grades.json)\$" grades.csv || fail "$(cat grades.csv)"

# By default neither a classmate's sheet nor the common one earns credit.
mkdir copiers && cp -R class/ada copiers/copied && cp -R class/ada copiers/renamed && cp -R class/ada copiers/common
sed -i 's/^student.*/student = renamed/' copiers/renamed/answers.ini
printf '[answers]\nstored = 4\n' >copiers/common/answers.ini
"$TBDR" lab check copiers/* --lab grey --csv grades.csv --json grades.json >log 2>&1 && fail "copies passed"
holds grades.json '[.submissions[] | [.score, .sheet]] == [[2, "unnamed"], [2, "other"], [2, "own"]]'

# The wrong name may be a slip, so the lecturer hears of it, and so does the student, in practice already.
grep -q '2 of 3 answer sheets earned nothing.*--common-questions' log && grep -q '^copied,.*,other,true,' grades.csv ||
    fail "$(cat log grades.csv)"
quietly "$TBDR" lab check copiers/common --lab grey
grep -q 'note: .*for practice.*--student' log || fail "$(cat log)"
quietly "$TBDR" lab check copiers/copied --lab grey
grep -q 'note: .*"ada".*only if you are graded by' log || fail "$(cat log)"
quietly "$TBDR" lab check copiers/common --lab grey --common-questions --csv common.csv

# The program under test stands in for the one that setup.sh would build.
quietly "$TBDR" lab export grey --seed 7 -o autograder/source
for package in glslang-tools spirv-headers; do grep -q $package autograder/source/setup.sh || fail "no $package"; done
mkdir autograder/source/build && ln -s "$TBDR" autograder/source/build/tbdr
results=autograder/results/results.json
# upload FOLDER ADDRESS
upload() {
    rm -rf autograder/{submission,results} && mkdir autograder/submission && cp -R "$1" "autograder/submission/my lab"
    echo "{\"users\": [{\"email\": \"$2\"}]}" >autograder/submission_metadata.json
    AUTOGRADER_DIR=$work/autograder quietly autograder/source/run_autograder
}
upload class/ada Ada
holds $results '.score == 3 and .verified'
upload class/ada bo@example.invalid
holds $results '.score == 2 and (.output | contains("--student bo@example.invalid"))'
upload class/cy cy@example.invalid
holds $results '.status == "not-run" and .score == null and (.output | contains("frame.ini"))'
