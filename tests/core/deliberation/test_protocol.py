import random
from contextlib import suppress
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tractatus_core.deliberation import protocol as p
from tractatus_core.deliberation.option import Option
from tractatus_core.errors import BadInput, Conflict, TractatusError

AT = datetime(2027, 1, 1, tzinfo=UTC)
START = p.Deliberation(
    positions=(p.Position(speaker="You now", text="Ship it"), p.Position(speaker="Ours", text="Hm", quoted=False)),
    options=(
        Option(id="keep", label="Keep"),
        Option(id="way", label="Another way"),
        Option(id="allow", label="Override", allows=True, overrides=True),
    ),
    offered=("way",),
)
names, options = st.sampled_from(["A", "B", "C"]), st.sampled_from(["keep", "way", "allow", "minority", "own-1", "?"])
moves = st.one_of(
    st.builds(p.GoTo, round=st.sampled_from(p.Round)),
    st.builds(p.StatePosition, speaker=names, text=st.just("Mine"), votes=st.booleans()),
    st.builds(p.Propose, text=st.sampled_from(["Wait", "You decide"])),
    st.builds(p.Choose, option=options),
    st.builds(p.Vote, voter=names, option=options, reason=st.just("Because")),
    st.builds(p.SignOff, observer=names),
    st.just(p.FlagBias()),
)


def after(*steps, start=START):
    for step in steps:
        start = p.advance(start, step, AT, random.Random(1))
    return start


@given(st.lists(moves, max_size=25))
def test_whatever_is_done_the_rule_can_be_kept_and_nothing_leaves_the_log(steps):
    now = START
    for step in steps:
        before = now
        with suppress(TractatusError):
            now = after(step, start=now)
        assert now.log[: len(before.log)] == before.log
        assert {option.id for option in before.options} <= {option.id for option in now.options}
        assert now.has("minority") == bool(now.voters)
        assert now.round is not p.Round.OUTCOME or now.has(now.chosen)
        assert not now.observer or sorted(vote.voter for vote in now.votes) == sorted(now.voters)
        assert p.conclude(now, "keep", "", AT).chosen == "keep"


def test_options_open_in_every_order_with_none_chosen_and_the_order_is_logged():
    openings = [p.opened(START, ("Why",), AT, random.Random(seed)) for seed in range(60)]
    assert len({each.options for each in openings}) == 6
    for opening in openings:
        shown = after(p.GoTo(round="options"), start=opening)
        assert not shown.chosen
        assert [line.partition(":")[0] for line in shown.log[-1].lines] == [option.id for option in opening.options]


def test_an_override_needs_a_reason_and_handing_the_decision_back_is_declined():
    with pytest.raises(BadInput, match="needs a reason"):
        p.conclude(START, "allow", " ", AT)
    with pytest.raises(BadInput, match="cannot decide"):
        p.conclude(START, "allow", "Up to you.", AT)
    with pytest.raises(BadInput, match="cannot decide"):
        after(p.Propose(text="you decide for me"))
    assert after(p.Propose(text="When you decide on a name, tell me")).chosen == "own-1"


def test_a_position_is_corrected_in_place_and_a_biased_framing_is_redone_without_our_words():
    corrected = after(p.StatePosition(speaker="you now", text="Ship it by Friday"))
    assert [(each.speaker, each.text) for each in corrected.positions] == [
        ("You now", "Ship it by Friday"),
        ("Ours", "Hm"),
    ]
    redone = after(p.FlagBias(note="It pushes one way"), start=corrected)
    assert ([each.speaker for each in redone.positions], redone.offered) == (["You now"], ())
    assert ("framing flagged as biased", ("It pushes one way",)) in [(each.event, each.lines) for each in redone.log]


def test_several_people_need_every_vote_and_an_outside_observer():
    group = after(*(p.StatePosition(speaker=name, text="Mine", votes=True) for name in "AB"))
    voted = after(p.Vote(voter="A", option="way", reason="Quick"), p.Choose(option="way"), start=group)
    with pytest.raises(Conflict, match="no vote yet from B"):
        after(p.SignOff(observer="C"), start=voted)
    voted = after(p.Vote(voter="B", option="minority", reason="Too soon"), start=voted)
    with pytest.raises(BadInput, match="someone else"):
        after(p.SignOff(observer="a"), start=voted)
    with pytest.raises(Conflict, match="observer"):
        p.conclude(voted, "way", "", AT)
    signed = after(p.SignOff(observer="C"), start=voted)
    assert p.conclude(signed, "way", "", AT).tally == {"way": 1, "minority": 1}
    with pytest.raises(Conflict, match="observer"):
        p.conclude(signed, "allow", "Not what was signed", AT)
