#!/bin/bash
# Uses an installed Tractatus as a person and their agent would. Needs only bash, and a HOME made for the purpose.
# Usage: as-user.sh PROGRAM STEP...
set -euo pipefail
program=$1
shift
unset TRACTATUS_HOME CLAUDE_CONFIG_DIR CODEX_HOME GEMINI_CLI_HOME "${!XDG_@}" DISPLAY WAYLAND_DISPLAY DBUS_SESSION_BUS_ADDRESS

if [ ! -d "$HOME/check-project" ] && [ -n "$(find "$HOME" -mindepth 1 -maxdepth 1 -print -quit)" ]; then
    echo "This check changes the agents' settings, so it runs only with an empty HOME." >&2
    exit 1
fi
mkdir -p "$HOME/check-project"
cd "$HOME/check-project"
echo "Use MongoDB on port 27027." >CLAUDE.md
cwd=$(cygpath -m "$PWD" 2>/dev/null || pwd)

expect() {
    [[ $2 == *"$1"* ]] || { echo "Expected \"$1\" in: $2" >&2; exit 1; }
}

# Runs the command that `connect` installed for an event, with more fields for its payload.
hook() {
    local command payload
    command=$(sed -n "s/.*\"command\": \"\(.* claude-code $1 .*\)\",/\1/p" ~/.claude/settings.json | sed 's/\\"/"/g')
    payload=$(printf '{"hook_event_name": "%s", "session_id": "%s", "cwd": "%s"%s}' "$1" "$RANDOM" "$cwd" "${2:-}")
    sh -c "${command:?no $1 hook is installed}" <<<"$payload" # not a pipe, since a hook need not read it
    echo " status $?"
}

uses_port() {
    hook PreToolUse ", \"tool_name\": \"Bash\", \"tool_input\": {\"command\": \"mongosh --port $1\"}"
}

server_pid() {
    "$program" status --json | sed -n 's/^  "pid": \([0-9]*\),/\1/p'
}

connects() {
    expect "Tractatus " "$("$program" --version)"
    expect "now connected" "$("$program" connect claude-code)"
}

guards() {
    expect "Use MongoDB on port 27027." "$(uses_port 27017)"
    expect "permissionDecision" "$(uses_port 27017)"
    expect $'{}\n status 0' "$(uses_port 27027)"
    "$program" doctor
}

# Where Qt cannot load, a launch of the tray app becomes a plain server.
serves_without_qt() {
    DISPLAY=:0 "$program" 2>launch.log &
    for _ in $(seq 60); do if "$program" status >/dev/null; then break; fi; sleep 1; done
    expect "serves without the tray" "$(cat launch.log)"
    guards
    kill $!
    wait $!
}

keeps_libraries_to_itself() {
    local server child
    server=$(server_pid)
    child=$(grep -ls "^PPid:.$server$" /proc/[0-9]*/status | head -n 1 || true)
    expect "/proc/" "$child"
    if tr '\0' '\n' <"${child%/*}/environ" | grep -E '^(LD_LIBRARY_PATH|_PYI_|QT_PLUGIN_PATH)'; then exit 1; fi
}

notes_its_state() {
    server_pid >pid-before
    "$program" log --json --limit 1000 >log-before
    cp ~/.claude/settings.json settings-before
}

has_kept_its_state() {
    "$program" log --json --limit 1000 >log-after
    expect "$(tail -n 20 log-before)" "$(cat log-after)"
    cmp settings-before ~/.claude/settings.json
    [ "$(server_pid)" != "$(cat pid-before)" ] || { echo "The old server still runs." >&2; exit 1; }
}

is_gone_and_says_so() {
    [ "$(uses_port 27017)" = " status 0" ] || { echo "A call did not simply pass." >&2; exit 1; }
    expect "not installed here" "$(hook SessionStart)"
}

uninstalls() {
    "$program" uninstall --delete-data
    if grep tractatus ~/.claude/settings.json || "$program" status; then exit 1; fi
}

for step in "$@"; do
    echo "-- $step"
    "$step"
done
