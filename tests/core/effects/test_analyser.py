import shlex
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tractatus_core.effects.analyser import Analyser
from tractatus_core.effects.model import UNKNOWN
from tractatus_core.effects.shfmt import ShellParser
from tractatus_core.effects.workspace import Disk
from tractatus_core.errors import TooLarge
from tractatus_core.events import EditFile, Replacement, Shell, WriteFile


@pytest.fixture
def effects_of(tmp_path):
    analyser = Analyser(ShellParser(), "/home/dev")
    return lambda action: analyser.effects_of(
        Shell(action) if isinstance(action, str) else action, str(tmp_path), Disk()
    )


@pytest.mark.parametrize(
    "command",
    [
        "git push",
        "ls | sort | head\ngit push 2>/dev/null",
        "cd sub && (true; git -C .. push) || echo no",
        "sudo -u dev env A=1 timeout 5 /usr/bin/git push",
        "bash -lc 'git push'",
        "echo $(git push)",
        "verb=push; git $verb",
        'for verb in fetch push; do git "$verb"; done',
        "if true; then :; else git push; fi",
        "while read -r x; do git push; done < list",
        "cat <<EOF\n`git push`\nEOF",
        "g\\it 'pu'\"sh\"",
    ],
)
def test_a_command_is_found_however_it_is_wrapped(effects_of, command):
    assert ("git", ("push",)) in [(run.program, run.words) for run in effects_of(command).runs]


@pytest.mark.parametrize(
    "command",
    [
        "echo git push",
        "git commit -m 'git push'",
        "ls # git push",
        "cat <<'EOF'\n$(git push)\nEOF",
        "command -v git push",
    ],
)
def test_a_mention_is_no_command(effects_of, command):
    assert ("git", ("push",)) not in [(run.program, run.words) for run in effects_of(command).runs]


@pytest.mark.parametrize(
    "action",
    [
        WriteFile("app.yml", "host: a\nport: 2\n"),
        EditFile("app.yml", (Replacement("port: 1", "port: 2"),)),
        r"sed -i 's/\(port: \)[0-9]*/\12/' app.yml",
        "sed -i '' -E -e 's|: 1$|: 2|g' *.yml",
        "mkdir sub && cd sub && cat > ../app.yml <<EOF\nhost: a\nport: 2\nEOF",
        r"printf '%s\n' 'host: a' 'port: 2' | tee app.yml >/dev/null",
    ],
)
def test_every_way_of_making_an_edit_gives_the_same_change(effects_of, tmp_path, action):
    (tmp_path / "app.yml").write_text("host: a\nport: 1\n")
    (change,) = [change for change in effects_of(action).changes if change.path == str(tmp_path / "app.yml")]
    assert (change.added, change.removed) == ({1: "port: 2"}, {1: "port: 1"})


def test_what_cannot_be_known_is_marked(effects_of):
    assert [change.path for change in effects_of('rm -r "$BUILD/out" ~/x').changes] == [f"{UNKNOWN}/out", "/home/dev/x"]


def test_only_a_chain_of_ands_proves_a_run(effects_of):
    test, commit = effects_of("npm test && git commit").runs
    assert (commit.requires, test.decides_exit) == ({0}, True)
    test, _tail, commit = effects_of("npm test | tail && git commit").runs
    assert (commit.requires, test.decides_exit) == ({1}, False)


def test_bad_syntax_names_its_place(effects_of):
    assert effects_of("echo 'oops").syntax_error.startswith("1:6")


@pytest.mark.parametrize(
    "command", ["( " * 300 + "ls" + " )" * 300, "echo " + "{a,b}" * 40, "a=x;" + "a=$a$a;" * 40], ids=range(3)
)
def test_a_command_that_would_grow_without_end_is_refused(effects_of, command):
    with pytest.raises(TooLarge):
        effects_of(command)


_TEXT = st.text("ab ,{}*$'\"\\é\n", max_size=6)
_WORD_PARTS = st.one_of(
    _TEXT.map(shlex.quote),
    st.sampled_from(["a", "{b,c}", r"\ ", r"\*", '"$V"', "$V", '"a\\"b"', "${E:-d}", "$E", "$'x\\ty'", '"\\$V"']),
)


@given(st.lists(st.lists(_WORD_PARTS, min_size=1, max_size=3).map("".join), min_size=1, max_size=3))
def test_words_expand_as_bash_expands_them(effects_of, tmp_path, words):
    words = [word.replace("$V", "${V}").replace("$E", "${E}") for word in words]
    script = f"V='x y'; E=; printf '%s\\0' first {' '.join(words)}"
    printed = subprocess.run(["bash", "-c", script], cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    assert list(effects_of(script).runs[0].args[1:]) == printed.split("\0")[:-1]
