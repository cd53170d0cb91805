"""Seeded properties, held against bash, find and shfmt themselves. Nothing here changes a file."""

import json
import shlex
import subprocess

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.projects import write_files
from tractatus_core.effects.plain import parse_plain
from tractatus_core.effects.shfmt import _executable
from tractatus_core.events import Shell

_START = "V='x y'; E=; P=src/a.b.c; L=(one 'two three' ''); set -- 1 '2 3'; "
_TEXT = st.text("ab ,{}*$'\"\\é\n", max_size=6)
_EXPANSIONS = r"""
    a {b,c} {1..3} \* "${V}" ${V} "a\"b" ${E:-d} ${E} $'x\ty' "\$V" "" ${P%.*} ${P%%.*} ${P#*.} ${P##*/} ${P/./-}
    ${P//./-} ${P:4:3} ${#P} ${P^^} ${V:+set} "${E:+set}" "${L[@]}" ${L[@]} "${L[*]}" "${L[1]}" ${#L[@]} "$@" $*
    "${@:2}" "${2}" ${3:-none} $#
"""
_WORD_PARTS = st.one_of(
    _TEXT.map(shlex.quote), st.sampled_from([*_EXPANSIONS.split(), r"\ ", '"$(dirname $P)"', '$(basename "$P" .c)'])
)


def _printed(script, folder):
    return subprocess.run(["bash", "-c", script], cwd=folder, capture_output=True, text=True).stdout


@settings(max_examples=150)
@given(st.lists(st.lists(_WORD_PARTS, min_size=1, max_size=3).map("".join), min_size=1, max_size=3))
def test_words_expand_as_bash_expands_them(effects_of, tmp_path, words):
    script = f"{_START} printf '%s\\0' first {' '.join(words)}"
    assert list(effects_of(script).runs[-1].args[1:]) == _printed(script, tmp_path).split("\0")[:-1]


_STEPS = st.sampled_from(['echo "$V" "$1" $#', "V=changed", "shift", "set -- p q r", 'V="$V$1"', "echo $PWD", "cd /"])
_SHAPES = [
    "{0}; {1}",
    "( {0} ); {1}",
    "f() {{ local V=inner; {0}; }}; f arg; {1}",
    "for V in m n; do {0}; done; {1}",
    'if [ "$V" = changed ]; then {0}; else {1}; fi',
    'case "$1" in p|arg) {0};; *) {1};; esac',
    "[[ -n $1 && $V != x* ]] && {{ {0}; }}; {1}",
]
_SCRIPTS = st.recursive(
    _STEPS, lambda inner: st.builds(str.format, st.sampled_from(_SHAPES), inner, inner), max_leaves=6
).filter(lambda script: script.count("f()") < 2)


@given(_SCRIPTS)
def test_control_flow_goes_as_in_bash(effects_of, tmp_path, script):
    script = f'{_START} {script}; echo "$V" "$1"'
    echoed = [" ".join(run.args) for run in effects_of(script).runs if run.program == "echo"]
    assert echoed == _printed(script, tmp_path).splitlines()


_TESTS = st.recursive(
    st.sampled_from(["-name '*.py'", "-iname 'B*'", "-type f", "-type d", "-path './a/*'", "-name a -prune", "-empty"]),
    lambda inner: st.builds(str.format, st.sampled_from(["{} {}", r"\( {} -o {} \)", r"! \( {} \) {}"]), inner, inner),
    max_leaves=4,
)


@given(_TESTS, st.sampled_from(["", "-mindepth 1", "-maxdepth 1"]))
def test_find_matches_what_find_matches(effects_of, tmp_path, tests, depth):
    write_files(tmp_path, {"a/b.py": "1", "a/c/d.txt": "", "b.txt": "1"})
    command = f"find . {depth} {tests}"
    listed = effects_of(f"{command} | xargs cat").runs[-1].args
    assert sorted(listed) == sorted(_printed(command, tmp_path).split())


def _without_positions(node):
    if isinstance(node, dict):
        return {key: _without_positions(v) for key, v in node.items() if not (isinstance(v, dict) and "Offset" in v)}
    return [_without_positions(item) for item in node] if isinstance(node, list) else node


_PIECES = """ls a=b 2 if 'x;y' "p|q" "" '' "a\\"b" * ~/x && || | ; > 2>&1 >> & # $x { é"""


@settings(max_examples=400)
@given(st.lists(st.sampled_from([*_PIECES.split(), *[" ", " go "] * 6]), max_size=8).map("".join))
def test_a_plain_line_gets_the_tree_that_shfmt_gives(rest):
    if tree := parse_plain(f"git{rest}"):
        command = [_executable(), "-ln", "bash", "--to-json"]
        done = subprocess.run(command, input=f"git{rest}", capture_output=True, text=True, check=True)
        assert tree == _without_positions(json.loads(done.stdout))


_NOISE = "( ) { } [ ] ' \" ` $ $x = , ; | . \\ \n -e -Path rm unlink open print system join process.env a/b 1 @"


@settings(max_examples=300)
@given(
    st.sampled_from(["python -c", "node -e", "ruby -e", "perl -pi -e", "cmd /c", "find", "xargs", "sed", "tar", ""]),
    st.lists(st.sampled_from([*_NOISE.split(" "), " "]), max_size=12),
)
def test_nonsense_is_no_fault(effects_of, start, pieces):
    text = "".join(pieces)
    action = f"{start} {shlex.quote(text)} {shlex.join(pieces)}" if start else Shell(text, "powershell")
    assert not effects_of(action).syntax_error
