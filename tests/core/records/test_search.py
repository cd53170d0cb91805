from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.projects import write_files
from tractatus_core.records.activity import LogFilter
from tractatus_core.setting_changes import ChangeSetting


@pytest.fixture(autouse=True)
def some_work(agent):
    for command in ("ls src", "mongosh --port 27017", "cat src/café.py", "git push"):
        agent.bash(command)


def found(core, **wanted):
    return [entry.summary for entry in core.records.activity.find(LogFilter(**wanted), 10)]


def test_words_and_filters_combine(core, project):
    assert found(core, text="src") == ["cat src/café.py", "ls src"]
    assert found(core, text="CAFE") == ["cat src/café.py"]
    assert found(core, text="mongo", outcome="refuse", project=str(project)) == ["mongosh --port 27017"]
    assert found(core, text="mongo", outcome="pass") == []


@given(st.text(max_size=20) | st.sampled_from(['"', "a OR", "NEAR(", "facets: x", "*", "a_b", "²"]))
def test_no_text_is_a_query_error(core, text):
    assert len(found(core, text=text, agent="claude-code")) <= 4
    assert isinstance(core.records.search(text, 5), list)


def test_calls_are_counted_by_day_and_by_rule(core, project):
    activity = core.records.activity
    assert {t.outcome: t.entries for t in activity.by_day(date(2000, 1, 1))} == {"pass": 2, "refuse": 1, "ask": 1}
    assert [hits.entries for hits in activity.hits().values()] == [1, 1]
    assert activity.projects() == [str(project)]


def test_a_ruined_index_is_built_again(core, home):
    found(core, text="src")
    core.records.index.close()
    home.index.write_bytes(b"not a database" * 1000)
    assert len(found(core, text="src")) == 2


def test_docs_are_found_followed_and_redacted(core, project, clock):
    write_files(project, {"docs/deploy.md": "Releases go out on Fridays. token=Zq81MadeUpValue77xK"})
    (match,) = core.records.search("release friday", 5)
    assert (match.title, match.excerpt) == ("docs/deploy.md", "Releases go out on Fridays. token=[redacted]")
    (project / "docs/deploy.md").unlink()
    clock.advance(30)
    core.records.work()
    assert core.records.search("release friday", 5) == []


def test_a_model_finds_a_doc_by_meaning(core, project, embedding_model):
    write_files(project, {"billing.md": "Refunds are paid back to the customer's card.", "ci.md": "Builds use Docker."})
    assert core.records.search("returning money", 5) == []
    core.admin.apply_clicked(ChangeSetting(name="records.embedding_model", value=str(embedding_model)))
    while core.records.work():
        pass
    assert [(match.title, match.by_meaning) for match in core.records.search("returning money", 5)] == [
        ("billing.md", True)
    ]


def test_a_model_that_cannot_be_loaded_is_named_and_words_still_work(core, tmp_path):
    core.admin.apply_clicked(ChangeSetting(name="records.embedding_model", value=str(tmp_path)))
    core.records.work()
    assert f"The model {tmp_path} cannot be loaded" in core.records.problem
    assert core.records.search("MongoDB", 5)[0].title == "CLAUDE.md"
