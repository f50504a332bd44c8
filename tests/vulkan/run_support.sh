# Shared by the tests of `tbdr run`: a display of their own, and their checks.
. "$TBDR_SOURCE_DIR/tests/support/script.sh"
need Xvfb jq file

need_plain_driver

mkfifo display
Xvfb -displayfd 3 -screen 0 1280x720x24 -nolisten tcp -noreset 3>display 2>/dev/null &
server=$!
trap 'kill $server; rm -rf "$work"' EXIT
read -r number <display
mkdir scratch
export DISPLAY=:$number TMPDIR=$work/scratch XDG_CACHE_HOME=$work/cache

# expect STATUS PATTERN COMMAND...: it ends with that status, and its standard error matches any pattern. What it
# printed is left in the files out and err.
expect() {
    local status=0
    "${@:3}" >out 2>err || status=$?
    [ $status = "$1" ] && { [ -z "$2" ] || grep -q -- "$2" err; } && return
    cat out err
    fail "${*:3}: status $status, where $1 and \"$2\" were expected"
}

holds() { jq -e "$2" "$1" >/dev/null || fail "$1 does not have $2"; }
