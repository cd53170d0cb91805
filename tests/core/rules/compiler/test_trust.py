import pytest

from tests.corpus.labels import labels, own_rules, readings_in
from tractatus_core.rules.compiler import trust
from tractatus_core.rules.compiler.compile import read_candidates, read_directives

ESSAY = (
    "The scheduler grew out of an older batching service, whose quirks still shape how retries, leases and heartbeats "
    "behave, and newcomers are often surprised by how lazily the coordinator reconciles them. "
)


def checks(text, **options):
    return [check for directive in read_directives(text, **options) for check in directive.checks]


@pytest.mark.parametrize("setting", ["", "# Shop\n\n## Notes\n\n- ", ESSAY])
@pytest.mark.parametrize(
    "order",
    [
        "Never force push.",
        "Do not edit `gen/a.ts`, `gen/b.ts`, `gen/c.ts` or `gen/d.ts`.",
        "Use `bun run test`, not `bun test`.",
        "MongoDB runs on port 27027.",
        "Run `make lint` before committing.",
        "Package manager: bun.",
    ],
)
def test_a_plain_order_holds_wherever_it_stands(order, setting):
    assert checks(setting + order) == checks(order) != []


PASSING_MENTIONS = [
    "## Jobs\n\n" + ESSAY + "The workers run in namespace `jobs`.",
    "## Common issues\n\n- Stale output (the cache uses `BuildStamp`, not `mtime`)",
]


@pytest.mark.parametrize("text", PASSING_MENTIONS)
def test_what_is_named_in_passing_is_not_enforced(text):
    assert read_candidates(text)
    assert not checks(text)


def test_a_data_store_away_from_its_usual_port_is_believed_even_in_passing():
    (check,) = checks("## Services\n\n" + ESSAY + "Tip: Postgres listens at `localhost:5544` (see the compose file).")
    assert (check.service, check.port) == ("postgres", 5544)


def test_what_is_typed_as_a_rule_is_believed_sooner():
    text = "Don't add a `resolutions` entry."
    assert checks(text, is_typed=True)
    assert not checks(text)


@pytest.mark.parametrize("order", ["abc", "cba"])
def test_a_tie_is_trusted_in_whatever_order_its_signs_come(monkeypatch, order):
    (candidate,) = read_candidates("Never force push.")
    weights = {"a": 0.1, "b": 0.2, "c": 0.7}
    monkeypatch.setattr(trust, "load", lambda _: {"start": 0, "weights": weights, "data_stores": []})
    monkeypatch.setattr(trust, "signs_of", lambda _: order)
    assert trust.is_trusted(candidate, is_typed=False)


def test_the_labels_are_of_the_checks_that_the_compiler_makes():
    """If not, the weights were fitted to another compiler: label the new checks and fit again."""
    known = labels()
    keys = [reading.key for rule in own_rules()[::10] for reading in readings_in("", rule)]
    assert sum(key in known for key in keys) >= 0.9 * len(keys) > 0
