# What makes a grade trustworthy: C runs only by leave, questions are a student's own, no submission chooses its lab,
# and a class gets the rows that its members would get one by one.
. "$TBDR_SOURCE_DIR/tests/support/script.sh"
need jq

mkdir 'flat; v2' class
lab=$work/'flat; v2'
cat >"$lab/scene.c" <<C
#include <stdio.h>
#include <unistd.h>
#include <tbdr/kit.h>
static void setup(const tbdr_scene_context *context) {
    FILE *log = fopen("$work/starter.log", "a");
    fputs("ran\n", log);
    fclose(log);
    *(tbdr_texture *)context->state = tbdr_create_attachment(context, "color", TBDR_FORMAT_RGBA8UNORM, 0);
}
static void draw(const tbdr_scene_context *context) {
    tbdr_texture color = *(tbdr_texture *)context->state;
    for (int pass = 0; pass < 2; pass++) {
        tbdr_begin_render_pass(context->device, &(tbdr_render_pass_desc){.colors[0] = {color}});
        tbdr_end_render_pass(context->device);
    }
    /* more */
    tbdr_present(context->device, color);
}
const tbdr_scene scene = {.state_bytes = sizeof(tbdr_texture), .setup = setup, .draw = draw};
C
cat >"$lab/lab.ini" <<'INI'
[lab]
format = 1
size = 64x48
frames = 1
[budget bytes, all]
measure = dram
at_most = starter.dram / 2
[question area]
text = How many pixels?
answer = pixels
tolerance = 0
INI

check() { "$TBDR" lab check "$@" >report.txt 2>&1 && status=0 || status=$?; }
says() { grep -qF -- "$1" report.txt || fail "not told \"$1\": $(cat report.txt)"; }
holds() { jq -e "$2" "$1" >/dev/null || fail "$2: $(cat "$1")"; }

# submit NAME ANSWER SED_SCRIPT [OPTION...]
submit() {
    quietly "$TBDR" lab new "$lab" "class/$1" "${@:4}"
    sed -e 's/starter.log/student.log/' -e "$3" "$lab/scene.c" >"class/$1/scene.c"
    printf 'area = %s\n' "$2" >>"class/$1/answers.ini"
}
submit ada 3072 's/pass < 2/pass < 1/'
submit bo 3000 ''

# ---- C gets no grade by default ----
for how in "--csv grades.csv" "--gradescope results.json" class/bo; do
    check class/ada $how --lab "$lab" --json grades.json
    [ $status = 1 ] && [ ! -e student.log ] || fail "$how ran C: $(cat report.txt)"
    holds grades.json 'all(.submissions[]; .status == "not-run" and .score == null and .verified == false)'
    says --trust-native-code
done
grep -q '^ada,class/ada,flat; v2,not-run,,,,,,,,.*,false$' grades.csv || fail "$(cat grades.csv)"
holds results.json '.status == "not-run" and .score == null'
"$TBDR" lab export "$lab" -o wary >report.txt 2>&1 && says --trust-native-code
grep -q trust-native wary/run_autograder && fail "a bundle trusts C unasked"

# ---- Practice: the folder remembers its lab, C runs, and a wrong answer gets a hint ----
mv class/bo moved
check moved --json grades.json
holds grades.json '.submissions[0] | .lab == "flat; v2" and .verified == false and .score == 1'
says unverified
says "too low"
mv moved class/bo

# ---- No submission chooses its lab ----
check class/ada --trust-native-code --csv none.csv
[ $status = 2 ] && [ ! -e none.csv ] && says --lab || fail "a graded run followed the sheet: $(cat report.txt)"
mkdir smuggler && cp -R "$lab" smuggler/easy && echo 'lab_directory = easy' >smuggler/answers.ini
check smuggler
says "is part of the submission"
for name in one two three; do mkdir $name && touch $name/scene.c && echo 'lab = loadstore' >$name/answers.ini; done
echo 'lab = scan' >two/answers.ini
check one two
[ $status = 2 ] || fail "a tie chose a lab: $(cat report.txt)"
check two --csv none.csv
[ $status = 2 ] && says --lab || fail "a lone sheet chose its lab: $(cat report.txt)"
check two one three --json grades.json
holds grades.json 'all(.submissions[]; .lab == "loadstore")'

# ---- A class ----
submit kills 3072 's|/\* more \*/|extern int kill(int, int); kill(getppid(), 9);|'
submit slow 3072 's|/\* more \*/|sleep(1);|'
trusted=(--lab "$lab" --trust-native-code)
rm starter.log
mkdir scratch
TMPDIR=$work/scratch check class/{slow,ada,kills,bo} "${trusted[@]}" --jobs 3 --csv grades.csv --json grades.json
[ -z "$(ls -A scratch)" ] || fail "left $(find scratch)"
[ "$(wc -l <starter.log)" = 2 ] || fail "the starter is drawn once for the question and once as the reference"
[ "$(grep -o '^class/[a-z]*' report.txt | xargs)" = "class/slow class/ada class/kills class/bo" ] || fail "$(cat report.txt)"
holds grades.json '[.submissions[] | .score] == [2, 3, null, 1] and .submissions[2].status == "not graded"'
grep -q 'too low\|3,\?072' <(jq .submissions[3] grades.json; tail -n 1 grades.csv) && fail "a graded run hints at the answer"
holds grades.json '.submissions[3].tests[2] | .visibility == "after_published" and .output == "3,000 is wrong"'
[[ $(head -n 1 grades.csv) == *',first_failure,sheet,verified,"measured:bytes, all"' ]] || fail "$(cat grades.csv)"
grep -q "^ada,.*,false,$((64 * 48 * 4))\$" grades.csv && grep -q "^bo,.*,false,$((2 * 64 * 48 * 4))\$" grades.csv ||
    fail "the figures: $(cat grades.csv)"

check class/bo class/ada "${trusted[@]}" --seed 5 --csv together.csv
for name in bo ada; do
    check class/$name "${trusted[@]}" --seed 5 --csv class/$name/alone.csv
    tail -n 1 class/$name/alone.csv
done >rows
tail -n 2 together.csv | cmp -s - rows || fail "a class differs from its members: $(cat together.csv rows)"

# Grades may be replaced, until a lecturer adds a column to them.
check class/ada "${trusted[@]}" --csv class/ada/alone.csv
[ $status = 0 ] || fail "$(cat report.txt)"
sed 's/$/,remark/' class/ada/alone.csv >class/ada/mine.csv
check class/ada "${trusted[@]}" --csv class/ada/mine.csv
says "would overwrite the input"

# ---- Questions of one's own ----
factor_of() { sed -n 's/.*multiply that by \([0-9]*\).*/\1/p' "class/$1/answers.ini"; }
for name in cy dee; do submit $name '' 's/pass < 2/pass < 1/' --student ${name^}; done
[ "$(factor_of cy)" != "$(factor_of dee)" ] || fail "two students have one factor"
echo "area = $(factor_of cy) * 64 * 48" >>class/cy/answers.ini
check class/cy
[ $status = 0 ] || fail "practice does not follow the sheet: $(cat report.txt)"
cp class/cy/answers.ini class/dee/answers.ini
check class/{cy,dee,ada} "${trusted[@]}" --personal --seed 5 --json grades.json
holds grades.json '[.submissions[].tests[2].score] == [1, 0, 0]'
says "tbdr lab new --student dee"
