# Checks for scripts that test the program from outside.
source "$TBDR_SOURCE_DIR/tests/support/script.sh"
need jq

# holds FILE FILTER: the jq filter is true of the JSON file.
holds() {
    jq -e "$2" "$1" >/dev/null || fail "$1 does not meet: $2"
}

# report NAME ARGUMENTS...: renders into NAME.json, NAME.png, NAME.txt and NAME.err.
report() {
    local name=$1
    shift
    "$TBDR" render "$@" -o "$name.png" --json "$name.json" >"$name.txt" 2>"$name.err" ||
        { cat "$name.err" && fail "render $*"; }
}

# says FILE TEXT
says() {
    grep -qF -- "$2" "$1" || { cat "$1" && fail "$1 lacks: $2"; }
}

# refuses STATUS TEXT ARGUMENTS...: the program ends with that status, and says the text on standard error.
refuses() {
    local expected=$1 text=$2 status=0
    shift 2
    "$TBDR" "$@" >out.txt 2>err.txt || status=$?
    ((status == expected)) || { cat err.txt && fail "tbdr $*: status $status, not $expected"; }
    says err.txt "$text"
}

same() {
    cmp -s "$1" "$2" || fail "$1 and $2 differ"
}

differ() {
    ! cmp -s "$1" "$2" || fail "$1 and $2 are the same"
}
