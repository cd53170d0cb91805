import pytest

from tractatus_core.rules.compiler.compile import read_directives

ESSAY = (
    "The scheduler grew out of an older batching service, whose quirks still shape how retries, leases and heartbeats "
    "behave, and newcomers are often surprised by how lazily the coordinator reconciles them. "
)


def checks(text):
    return [check for directive in read_directives(text) for check in directive.checks]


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
def test_a_plain_order_holds_in_prose_as_it_does_alone(order):
    assert checks(ESSAY + order) == checks(order) != []


@pytest.mark.parametrize("remark", ["The workers run in namespace `jobs`.", "Commits carry a `Reviewed-by:` trailer."])
def test_a_remark_in_prose_gets_no_check(remark):
    assert checks(remark)
    assert not checks(ESSAY + remark)
