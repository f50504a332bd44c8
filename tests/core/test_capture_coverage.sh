#!/usr/bin/env bash
# Nothing that the Vulkan driver tells the core can be missing from a capture: no field, enum's value or call.
. "$TBDR_SOURCE_DIR/tests/support/script.sh"

cp -R "$TBDR_SOURCE_DIR"/{include/tbdr,src/capture,src/vulkan} .

# fields TYPE: the names of a struct's fields.
fields() {
    cat tbdr/*.h | tr '\n' ' ' | sed -E 's,/\*([^*]|\*+[^*/])*\*+/,,g' | grep -oE "typedef struct $1 \{[^}]*" |
        sed -E 's/^[^{]*\{//; s/\(\*(\w+)\)\([^)]*\)/\1/g; s/\[[^]]*\]//g' | tr ';' '\n' | grep -oE '\w+ *$'
}

# expect_named TYPE TEXT: the text names each of the struct's fields, or says why it is left out.
expect_named() {
    local field
    for field in $(fields "$1"); do
        grep -qE "(->|Left out.*[ ,])$field\b" <<<"$2" || echo "$1.$field is not coded in src/capture"
    done
}

gaps() {
    local type last call
    for type in $(grep -oP '^(static )?void code_\Ktbdr_\w+(?=\()' capture/descriptors.c); do
        expect_named "$type" "$(sed -n "/void code_$type(/,/^}/p" capture/descriptors.c)"
    done
    expect_named tbdr_shader_desc "$(grep -B1 -A20 'void write_shader(' capture/recorded_calls.c)"

    # An enum is coded up to a value, which must be its last.
    for last in $(grep -oP 'CODE_UP_TO\(.*, \KTBDR_(?!MAX_)\w+(?=\))' capture/descriptors.c | sort -u); do
        ! grep -qE "\b$last\b( = [^,]*)?," tbdr/*.h || echo "$last is no longer the last of its enum"
    done

    # The calls that change nothing, and those that the driver makes between frames.
    local unrecorded='tbdr_(get_\w+|\w+_error|error_\w+|inspect_\w+|(create|destroy)_device|begin_frame)'
    for call in $(grep -rhoP '\btbdr_\w+(?=\()' vulkan | sort -u | grep -vxE "$unrecorded"); do
        ! grep -q "\b$call(tbdr_device \*" tbdr/*.h || grep -q "^#define $call " capture/layer.h ||
            echo "$call() does not pass the recorder"
    done
}

found=$(gaps)
[ -z "$found" ] || fail "captures would lose these; see docs/captures.md on versions:"$'\n'"$found"

sed -i 's/^} tbdr_depth_state;/    bool planted; \/* a comment; *\/\n&/; s/TBDR_CULL_BACK }/TBDR_CULL_BACK, TBDR_CULL_MORE }/' tbdr/pipeline.h
echo 'TBDR_API tbdr_error tbdr_planted(tbdr_device *device);' | tee -a tbdr/pass.h >vulkan/planted.c
diff <(gaps) - <<'END' || fail "a planted gap was not found"
tbdr_depth_state.planted is not coded in src/capture
TBDR_CULL_BACK is no longer the last of its enum
tbdr_planted() does not pass the recorder
END
