#!/usr/bin/env bash
# Includes point one way, so each folder can be read knowing only the folders before it.
. "$TBDR_SOURCE_DIR/tests/support/script.sh"

# A folder, with its subfolders, may include itself and those before it.
order=(
    src/gpu/{base,memory,texture,shader,state,compute,geometry,tile,pass,api}
    src/capture
    src/link
    shaders_c/app
    src/app/{support,drawing,analysis,report,kit,model,shading,frame_file,capture_file,runner,lab,viewer,cli,native}
    shaders_c/demos
    src/demos
    src/main
    src/vulkan/{device,objects,commands,window}
    src/vulkan
    src/web
)

# Prints each include of the tree in the current directory that breaks a rule.
violations() {
    find include src shaders_c -name '*.[ch]' -o -name '*.cpp' | sort | awk -v order="${order[*]}" '
        function rank(path,    i) {
            for (i = 1; i in folders; i++) if (index(path, folders[i] "/") == 1) return i + 0
            return 0
        }

        # The file that the compiler would find, or "" for one of the system.
        function resolve(file, name,    i, roots) {
            sub(/[^\/]*$/, "", file)
            split(file " include/ src/ src/gpu/ src/app/", roots)
            for (i = 1; i in roots; i++) if ((roots[i] name) in files) return roots[i] name
            return name in files ? name : ""
        }

        function broken_rule(file, header) {
            if (file ~ /^src\/gpu\// && header ~ /^include\/tbdr\/(app|kit|stock)\.h$/)
                return "the core includes nothing of the application"
            if (header ~ /^include\//) return ""
            if (rank(header) > rank(file)) return "a folder includes only itself and those before it"
            if (file !~ /^src\/gpu\// && header ~ /^src\/gpu\// && header !~ /^src\/gpu\/base\//)
                return "outside the core, use its public API or base/"
            if (file !~ /\/fast\// && header ~ /\/fast\//) return "a plain file includes nothing of fast/"
            return ""
        }

        function check(file,    line, name, header, rule) {
            if (!rank(file)) print file ": its folder has no place in the order"
            while ((getline line <file) > 0) {
                if (line !~ /^[ \t]*#[ \t]*include[ \t]*["<]/) continue
                name = line
                sub(/^[^"<]*["<]/, "", name)
                sub(/[">].*/, "", name)
                header = resolve(file, name)
                if (header) rule = broken_rule(file, header)
                else rule = line ~ /include[ \t]*"/ || name ~ /\.\./ ? "name a header by its folder, without .." : ""
                if (rule) print file ": " name ": " rule
            }
            close(file)
        }

        BEGIN { split(order, folders) }
        { files[$0] }
        END { for (file in files) if (file !~ /^include\//) check(file) }' | sort
}

cp -R "$TBDR_SOURCE_DIR"/{include,src,shaders_c} .
found=$(violations)
[ -z "$found" ] || fail "includes that break the order in tests/core/test_include_order.sh:"$'\n'"$found"

# expect_caught FOLDER HEADER WORDS: a new file in the folder that includes the header is refused in those words.
expect_caught() {
    mkdir -p "$1"
    echo "#include $2" >"$1/planted.c"
    [[ $(violations) == "$1/planted.c: "*"$3"* ]] || fail "$1 was allowed to include $2"
    rm "$1/planted.c"
}

expect_caught src/gpu/memory '"tile/tile.h"' "those before it"
expect_caught src/gpu/api '"support/problem.h"' "those before it"
expect_caught src/gpu/api '<tbdr/kit.h>' "nothing of the application"
expect_caught src/gpu/tile '"tile/fast/spans.h"' "nothing of fast/"
expect_caught src/gpu/tile '"fast/spans.h"' "nothing of fast/"
expect_caught src/app/support '<report/json.h>' "those before it"
expect_caught src/app/support '"../report/json.h"' "without .."
expect_caught src/app/runner '"native/scene.h"' "those before it"
expect_caught src/app/cli '"demos/demos.h"' "those before it"
expect_caught src/app/cli '"shaders_c/demos/demo.h"' "those before it"
expect_caught src/app/analysis '"memory/ledger.h"' "public API"
expect_caught src/app/unlisted '<stdio.h>' "no place in the order"
