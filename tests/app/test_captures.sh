#!/usr/bin/env bash
# A capture as a scene. The files in captures/ are of format 1, which must open for good. They are frames of the
# programs in tests/vulkan, at 64x48; turns.tbdr is frame 2 of take_turns.c, and turns.png is what its run drew.
. "$TBDR_SOURCE_DIR/tests/support/script.sh"
need jq gzip
cp "$TBDR_SOURCE_DIR"/tests/app/captures/* .

holds() { jq -e "$2" "$1" >/dev/null || fail "$1 does not have $2"; }

# bills FILTER OPTIONS...: turns.tbdr is drawn to out.png and out.json. `bytes` gives an attachment's reads and writes.
bills() {
    quietly "$TBDR" render turns.tbdr -o out.png --json out.json "${@:2}"
    holds out.json "def bytes(name): .passes[].attachments[]? | select(.label == name) | [.read_bytes, .write_bytes]; $1"
}

for file in *.tbdr; do quietly "$TBDR" render "$file"; done

# ---- Its frame, and mends to it. An RGBA8 attachment is 12288 bytes, and a D16 one 6144. ----

bills '.api == "Vulkan" and .width == 64 and bytes("even") == [12288, 12288] and bytes("z") == [0, 6144]'
cmp turns.png out.png || fail "the picture is not the run's"
grep -q 'main.screen .* CLEAR, STORE' log || fail "the bill lacks Vulkan's words, or the program's names"
grep -q 'add --device lesson --hw l2_bytes=16KiB' log || fail "the run's device is not named"

# Only the program's next frame reads "even", and nothing reads "z".
holds out.json '[.advice[] | select(.id == "unused-store") | .attachment] == ["z"]'
bills 'bytes("z") == [0, 0]' $(grep -o -- '--ops [^ )]*' log)
cmp turns.png out.png || fail "the advice changed the picture"

for options in "--device "{adreno,apple,desktop,mali,mali5} "--arch "{tbr,imr} "--warmup 0" "--frame 3" "--size 9x9"; do
    bills '.width == 64' $options
    cmp turns.png out.png || fail "$options changed the picture"
done
grep -q -- '--size does not apply' log || fail "--size was ignored in silence"

bills 'bytes("z") == [0, 12288] and bytes("even") == [24576, 24576]' --format main.z=depth32float --format history.even=rgba16float
bills 'bytes("z") == [0, 4 * 6144] and bytes("resolved") == [0, 12288] and bytes("even") == [12288, 12288]' --samples 4

quietly "$TBDR" list turns.tbdr
grep -q 'frame 2 of vulkan_take_turns' log && grep -q 'history.even' log || fail "list does not describe it"
quietly "$TBDR" compare turns.tbdr --case "" --case "--ops main.z=,discard"
quietly "$TBDR" trace turns.tbdr --pixel 32,30
grep -q 'main' log || fail "the trace does not name the pass"
quietly "$TBDR" report turns.tbdr -o report.html
grep -q 'VK_ATTACHMENT_STORE_OP_DONT_CARE' report.html || fail "the report's advice lacks Vulkan's words"
quietly "$TBDR" bench turns.tbdr --frames 2

# ---- Bad files ----

# refused WORDS: of bad.tbdr
refused() {
    local status=0
    "$TBDR" render bad.tbdr >out 2>err || status=$?
    [ $status = 1 ] && grep -q "bad.tbdr: .*$1" err || fail "status $status, and not \"$1\" but: $(cat err)"
}

gzip -dc query.tbdr >plain.tbdr
quietly "$TBDR" render plain.tbdr
: >bad.tbdr && refused "not a capture"
echo '<!DOCTYPE html><html>' >bad.tbdr && refused "an HTML page"
for size in 2 10 700; do head -c $size query.tbdr >bad.tbdr && refused "cut short"; done
for size in 13 14 100 2000; do head -c $size plain.tbdr >bad.tbdr && refused "cut short\|has no version"; done
{ head -c 700 query.tbdr && printf 'damage' && tail -c +707 query.tbdr; } >bad.tbdr && refused "damaged"
cat plain.tbdr plain.tbdr >bad.tbdr && refused "goes on after"
printf 'tbdr capture\n\x63' | gzip >bad.tbdr && refused "version 99 .* newer tbdr"
cp plain.tbdr bad.tbdr && truncate -s 3G bad.tbdr && refused "limit of 2 GiB"

# A label is the file's own text, and must not reach the terminal as a control character.
LC_ALL=C sed 's/screen/sc\x1b[2J/g; s/vulkan_test/vulkan\x1b[2J_/' plain.tbdr >odd.tbdr
quietly "$TBDR" render odd.tbdr
"$TBDR" list odd.tbdr >>log
! grep -q $'\x1b' log || fail "a control character was printed"
