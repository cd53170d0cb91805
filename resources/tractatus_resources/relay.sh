#!@SHELL@
# Carries an agent's hook to Tractatus, which rewrites this file each time it starts.
# Arguments: the agent, the event, and "gate" if the call must not go ahead unjudged.
data=@DATA@ program=@PROGRAM@ agent=$1 event=$2 role=$3 reply= spooled=

# bash takes 30 ms to read a megabyte. The file is unlinked at once, and stays open for a second try.
spool_the_rest() {
    local spool=$data/payload.$$
    (umask 077 && exec head -c @LIMIT@ >"$spool") && size=$((65536 + $(wc -c <"$spool"))) &&
        exec 4<"$spool" 5<"$spool" && spooled=1
    rm -f "$spool"
    [ -n "$spooled" ]
}

# bash can talk to the server itself, which is many times quicker than starting Python.
ask_server() {
    local LC_ALL=C # so that lengths are in bytes
    local up_to=-N # reads in blocks, not byte by byte, but came with bash 4.1
    case $BASH_VERSION in [23].* | 4.0.*) up_to=-n ;; esac
    if IFS= read -r -d '' "$up_to" 65536 payload; then spool_the_rest || return; else size=${#payload}; fi
    # The check of the process keeps the token from a stranger who took the port after a crash.
    read -r port pid <"$data/endpoint" && kill -0 "$pid" && read -r token <"$data/access-token" || return
    {
        printf 'POST /v1/hooks/%s?event=%s HTTP/1.1\r\nHost: 127.0.0.1:%s\r\nAuthorization: Bearer %s\r\nContent-Length: %s\r\nConnection: close\r\n\r\n%s' \
            "$agent" "$event" "$port" "$token" "$size" "$payload" >&3
        [ -z "$spooled" ] || cat <&4 >&3
        IFS= read -r -d '' "$up_to" @LIMIT@ reply <&3
    } 3<>"/dev/tcp/127.0.0.1/$port"
    case $reply in
        'HTTP/1.1 200 '*$'\r\nx-tractatus: '*$'\r\n\r\n{'*'}') reply=${reply#*$'\r\n\r\n'} ;;
        *) return 1 ;;
    esac
}

# First, since a server can outlive its files, and would then refuse everything.
if [ ! -e "$program" ]; then
    [ "$event" != SessionStart ] || printf '%s\n' @NOT_INSTALLED@
    exit 0
fi

trap '' PIPE
if [ -z "$BASH_VERSION" ]; then
    payload=$(cat)
elif ask_server 2>/dev/null; then
    printf '%s\n' "$reply"
    exit
fi

if ! { printf '%s' "$payload" && { [ -z "$spooled" ] || cat <&5; }; } | TRACTATUS_HOME=$data "$program" hook "$agent" "$event"; then
    # Status 2 stops a call in every agent. Other events only report, so that nobody is locked out of their prompt.
    [ "$role" = gate ] || exit 1
    printf '%s\n' @WAY_OUT@ >&2
    exit 2
fi
