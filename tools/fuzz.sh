#!/usr/bin/env bash
# Fuzzes the file readers with libFuzzer under ASan and UBSan, all at once. Needs Clang, glslang, and a configured
# build/, for the SPIR-V headers.
#
#   tools/fuzz.sh [SECONDS [READER...]]      600 seconds; gltf obj ply stl profile frame report
#
# Three more readers run what they accept, so they are slower to build, and are fuzzed only when named: spirv,
# frame_scene and capture. Corpora, logs and findings stay in build/fuzz, and a later run starts from those corpora.
set -euo pipefail
shopt -s globstar extglob
cd "$(dirname "$0")/.."
seconds=${1:-600}
readers=("${@:2}")
((${#readers[@]})) || readers=(gltf obj ply stl profile frame report)
out=$PWD/build/fuzz
rm -rf "$out/objects"
mkdir -p "$out"/{objects,files}

read -ra libraries <<<"$(pkg-config --libs jansson uchardet libwebp) -lmeshoptimizer -lm -lpthread"
read -ra includes <<<"$(pkg-config --cflags jansson uchardet libwebp stb | sed 's/-I/-isystem /g')"
read -ra compile <<<"${CC:-clang} -std=gnu11 -O1 -g1 -march=native -ffp-contract=off -fsanitize=address,undefined"
compile+=(-fno-sanitize-recover=all -DTBDR_HAVE_MESHOPT -DTBDR_HAVE_WEBP -DWITH_SPIRV=1 -DTBDR_VERSION_TEXT='"fuzz"'
    -I{include,src,src/gpu,src/app,.} -isystem build/spirv "${includes[@]}")

# Sets what a reader is built from, the pattern of those sources that guide the fuzzer, and the files that it starts
# from. The other sources are checked too, and run the faster for not guiding.
describe() {
    sources=(src/app/{support/*,kit/*,model/*,frame_file/{graph,words,parse*,link*},report/{json,keys}}.c
        src/app/runner/{profile,report_diff}.c src/gpu/{base/*,memory/{profile,counter_names},texture/format}.c)
    guides='*' shortcuts=1 max_bytes=8192 seeds=()
    case $1 in
    gltf | obj | ply | stl) seeds=("tests/variants/$1" "tests/fuzz/seeds/$1") ;;
    profile) seeds=(assets/devices) ;;
    frame) seeds=({assets,tests/app}/frames) ;;
    report) seeds=(tests/fuzz/reports) ;;
    spirv)
        sources=(tests/fuzz/exact_arena.c src/gpu/base/!(arena).c src/gpu/!(base)/*.c src/gpu/shader/!(fast)/*.c
            src/gpu/shader/spirv/*/*.c)
        guides='*/spirv/*' shortcuts=0 max_bytes=24576
        for seed in tests/fuzz/seeds/spirv/*; do
            glslangValidator --quiet -V --target-env vulkan1.1 -g -o "$out/corpus_spirv/${seed##*/}.spv" "$seed"
        done
        ;;
    frame_scene)
        sources=(src/app/{support,kit,model,shading,frame_file}/*.c src/app/native/{glslang,child_process,workspace}.c
            src/gpu/**/*.c shaders_c/app/*.c)
        guides='src/app/@(frame_file/*|support/spelling.c)' max_bytes=2048 seeds=(tests/fuzz/seeds/frame_scene/frames)
        cp assets/frames/*/*.{vert,frag,comp} tests/fuzz/seeds/{frame_scene/files/*,gltf/features.glb} \
            assets/models/star.* tests/app/models/orange.png "$out/files"
        ;;
    capture)
        sources=(src/gpu/**/*.c src/capture/*.c)
        guides='src/@(capture|gpu/api)/*' max_bytes=131072
        for seed in tests/app/captures/*.tbdr; do gzip -dc "$seed" >"$out/corpus_capture/${seed##*/}"; done
        ;;
    *) echo "there is no reader \"$1\"; the top of $0 lists them" >&2 && exit 2 ;;
    esac
}

# The sources go into an archive, from which the fuzzer takes what it needs. Readers share the objects that they can.
build() {
    local source object guide
    for source in "${sources[@]}"; do
        # shellcheck disable=SC2053 # it is a pattern
        [[ $source == $guides ]] && guide=-fsanitize=fuzzer-no-link || guide=
        object=$out/objects/${guide:+guide_}${shortcuts}_${source//\//_}.o
        [ -f "$object" ] || "${compile[@]}" $guide -DWITH_SHORTCUTS=$shortcuts -c "$source" -o "$object"
        echo "$object"
    done >"$out/objects/$1.list"
    xargs -d '\n' ar rcs "$out/objects/$1.a" <"$out/objects/$1.list"
    "${compile[@]}" -fsanitize=fuzzer -DWITH_SHORTCUTS=$shortcuts -DFUZZ_FOLDER="\"$out/files\"" "tests/fuzz/fuzz_$1.c" \
        "$out/objects/$1.a" "${libraries[@]}" -o "$out/fuzz_$1"
}

jobs=()
for reader in "${readers[@]}"; do
    mkdir -p "$out/corpus_$reader"
    describe "$reader"
    build "$reader"
    "$out/fuzz_$reader" -max_total_time="$seconds" -max_len=$max_bytes -timeout=120 -print_final_stats=1 \
        -artifact_prefix="$out/$reader-" "$out/corpus_$reader" "${seeds[@]}" >"$out/$reader.log" 2>&1 &
    jobs+=($!)
done

status=0
for i in "${!readers[@]}"; do
    log=$out/${readers[i]}.log
    if wait "${jobs[i]}"; then
        echo "${readers[i]}: no finding in $(awk '/number_of_executed_units/ {print $2}' "$log") executions"
    else
        echo "${readers[i]}: a finding; see $log" >&2
        status=1
    fi
done
exit $status
