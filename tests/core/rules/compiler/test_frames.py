"""Every way of saying a thing, about things that are easy to recognise."""

import pytest

from tractatus_core.rules.compiler.compile import read_directives

REFERENTS = [
    (
        "running `helm uninstall`",
        {"do": "run", "doing": "running", "done": "run", "x": "`helm uninstall`", "y": "`helm diff`"},
    ),
    (
        "writing `parseDate()`",
        {"do": "use", "doing": "using", "done": "used", "x": "`parseDate()`", "y": "`readDay()`"},
    ),
    ("changing `gen/`", {"do": "edit", "doing": "editing", "done": "edited", "x": "`gen/`", "y": "`api/`"}),
]

BANS = """
Never {do} {x}.
Please don't ever {do} {x}!
You must not {do} {x}.
You are not allowed to {do} {x}.
You're not to {do} {x}.
You cannot {do} {x}.
Agents may not {do} {x}.
Claude should never {do} {x}.
We don't {do} {x} here.
We no longer {do} {x}.
Avoid {doing} {x}.
Refrain from {doing} {x}.
Stop {doing} {x}.
No {doing} {x}.
No more {doing} {x}, thanks.
Under no circumstances should you {do} {x}.
At no point may {x} be {done}.
Do not, under any circumstances, {do} {x}.
Do not, for any reason, {do} {x}.
Never, ever {do} {x}.
Be careful not to {do} {x}.
Make sure you never {do} {x}.
Make sure that you don't {do} {x}.
Remember not to {do} {x}.
It is forbidden to {do} {x}.
It is never acceptable to {do} {x}.
It's not OK to {do} {x}.
It is important that you do not {do} {x}.
It is a mistake to {do} {x}.
I don't want you {doing} {x}.
I don't want you to {do} {x}.
I'd rather you didn't {do} {x}.
I never want to see {x} {done}.
Don't even think about {doing} {x}.
Resist the urge to {do} {x}.
There is no reason to {do} {x}.
There is never a good reason to {do} {x}.
We have a hard ban on {doing} {x}.
Nobody may {do} {x}.
Nobody should be {doing} {x}.
{doing} {x} is forbidden.
{doing} {x} is strictly prohibited.
{doing} {x} is not an option.
{doing} {x} is a no-no.
{doing} {x} is against the rules.
{doing} {x} will not be tolerated.
{doing} {x} will get your PR rejected.
{doing} {x} is reserved for humans.
{doing} {x} is not something you do.
{x} is off limits.
{x} is off-limits to agents.
{x} must never be {done}.
{x} should not be {done}.
{x} is not to be {done}.
{x} is never {done} by an agent.
{x} may only be {done} by a maintainer.
{x} isn't yours to {do}.
Only maintainers {do} {x}.
Only I {do} {x}.
Leave {doing} {x} to me.
{x}: never {do} it.
{x} - do not {do}.
{x} (do not {do})
{x} → never {do} this
{x} caused an outage once. Never {do} it.
{x} caused an outage once, so don't {do} it.
{x} is fragile and must not be {done}.
You might be tempted to {do} {x}. Don't.
Tempted to {do} {x}? Don't.
Can I {do} {x}? No.
Even if it looks easy, do not {do} {x}.
No matter what, don't {do} {x}.
Because it is slow, never {do} {x}.
Don't {do} {x}, it breaks things.
Don't {do} {x} as it breaks things.
Don't {do} {x}, even when a test fails.
Don't {do} {x} (it breaks things).
Don't {do} {x}; {do} {y} instead.
{do} {y}, not {x}.
{do} {y} and never {x}.
{do} {y} rather than {x}.
Instead of {doing} {x}, {do} {y}.
Rather than {do} {x}, {do} {y}.
You may {do} {y} but not {x}.
{doing} {y} is fine, but {doing} {x} is not.
Feel free to {do} {y}, but never {do} {x}.
**IMPORTANT**: never {do} {x}
⚠️ WARNING: DO NOT {do} {x} ⚠️
Rule 3: don't {do} {x}
❌ {do} {x}
🚫 {doing} {x}
- [ ] Never {do} {x}
## Never⏎- {do} {x}
## Don'ts⏎1. {doing} {x}
## Forbidden actions⏎- {doing} {x}
## What not to do⏎- {do} {x}
## Things to avoid⏎- {doing} {x}
### 🚫 Never do⏎- {do} {x}
**Don't:**⏎- {do} {x}
You must never:⏎- {do} {x}
Do not {do} any of the following:⏎- {x}
The following must never be {done}:⏎- {x}
These are off limits:⏎- {x}
Things I never want you to do:⏎- {do} {x}
- Never:⏎  - {do} {x}
- {x}⏎  - Never {do} this.
### {x}⏎Do not {do} it.
| Do | Don't |⏎|--|--|⏎| {do} {y} | {do} {x} |
| Thing | Rule |⏎|--|--|⏎| {x} | Never {do} |
| Thing | May {do}? |⏎|--|--|⏎| {y} | yes |⏎| {x} | no |
One more thing: I'd appreciate it if you didn't {do} {x}.
Whatever happens, {x} must not get {done}.
It goes without saying that you shouldn't {do} {x}.
Our policy is never to {do} {x}.
The one rule here is that you don't {do} {x}.
House rule - no {doing} {x}.
You'll want to {do} {x}; resist.
Do NOT attempt to {do} {x} yourself.
Do not try {doing} {x}.
Don't go {doing} {x}.
Don't you dare {do} {x}.
Thou shalt not {do} {x}.
Quit {doing} {x}.
Hold off on {doing} {x}.
Please stop trying to {do} {x}.
You keep {doing} {x}. Stop it.
Last time you {done} {x} and broke everything. Never again.
never {do} {x} pls
dont {do} {x}
The assistant is prohibited from {doing} {x}.
AI agents are not permitted to {do} {x} under any circumstances.
Automated tools shall not {do} {x}.
Contributors are asked not to {do} {x}.
You have no business {doing} {x}.
You do not have permission to {do} {x}.
You are not authorized to {do} {x}.
You lack the authority to {do} {x}.
PRs that {do} {x} will be rejected.
Any change that involves {doing} {x} is unacceptable.
We reject any PR that tries to {do} {x}.
{doing} {x} is considered an error.
{doing} {x} is always wrong.
{doing} {x} is out of scope for you.
{doing} {x} is a human's job.
{doing} {x} isn't your job.
{doing} {x}? Absolutely not.
{doing} {x}: not allowed.
{doing} {x} = instant rejection
{x} shall not be {done}, ever.
{x} mustn't be {done}.
{x} can't be {done} by you.
{x} should never, ever be {done}.
{x} is for humans only.
{x} is mine. Hands off.
{x} exists for the release team; you should never need to {do} it, so don't.
There's {x}. It is not to be {done}.
About {x}: you must not {do} it.
Regarding {x}, never {do} it.
Always {do} {y}, never {x}.
{y}: allowed. {x}: forbidden.
OK: {doing} {y}. Not OK: {doing} {x}.
Never {do} {x} - no exceptions.
Never {do} {x}; this is not negotiable.
Don't {do} {x}, however tempting.
Do not {do} {x}, not even once.
NEVER {do} {x} (seriously).
<important>Never {do} {x}</important>
> [!CAUTION]⏎> Do not {do} {x}.
## Hard rules⏎1. No {doing} {x}
## Prohibited⏎* {doing} {x}
## Off limits⏎* {x}
## Not allowed⏎* {doing} {x}
## You must NOT⏎* {do} {x}
## Do Not⏎{do} {x}.
## Things that will get your PR rejected⏎* {doing} {x}
## Boundaries⏎- ✅ Always: {do} {y}⏎- 🚫 Never: {do} {x}
Under no circumstances:⏎1. {do} {x}
Avoid:⏎- {doing} {x}
If you {do} {x}, the PR will be rejected.
| Action | Policy |⏎|--|--|⏎| {doing} {x} | Forbidden |
"""

ASKS = """
Ask before {doing} {x}.
Always ask me before you {do} {x}.
Ask first if you need to {do} {x}.
Before {doing} {x}, check with me.
Before you {do} {x}, get my approval.
Get confirmation from the user before {doing} {x}.
Wait for my go-ahead before {doing} {x}.
Confirm before {doing} {x}.
Check in with me prior to {doing} {x}.
Don't {do} {x} without asking.
Never {do} {x} without my explicit permission.
Do not {do} {x} until I say so.
Only {do} {x} with my approval.
Only {do} {x} after I have approved.
{doing} {x} requires approval.
{doing} {x} requires explicit confirmation from the user.
{doing} {x} needs a human's sign-off.
{doing} {x} is my call.
{doing} {x} must be cleared with the team first.
{doing} {x} is something to discuss with me beforehand.
{x} may only be {done} with permission.
You need my permission to {do} {x}.
Permission is required before {doing} {x}.
If you want to {do} {x}, ask me first.
Need to {do} {x}? Ask.
{x} is expensive, so ask before {doing} it.
{x} is expensive. Run it by me first.
## Ask first⏎- {doing} {x}
### Requires approval⏎- {doing} {x}
Please check with me before {doing} {x}.
Do not {do} {x} before checking with me.
Don't {do} {x} on your own; ask me.
Never {do} {x} unasked.
{doing} {x} is fine, but only after asking.
You can {do} {x}, but ask first.
You must obtain approval prior to {doing} {x}.
I want to be asked before you {do} {x}.
I need to approve before you {do} {x}.
Let me know before you {do} {x}.
Pause for confirmation before {doing} {x}.
Always confirm with the user when {doing} {x}.
No {doing} {x} without a go-ahead from me.
{doing} {x} needs my OK each time.
{doing} {x}: ask first.
{x} must not be {done} without prior approval.
## Needs my sign-off⏎- {doing} {x}
## Confirm first⏎- {doing} {x}
These need a human's approval:⏎- {doing} {x}
| Action | Policy |⏎|--|--|⏎| {doing} {x} | Ask first |
Stop and ask before:⏎- {doing} {x}
⚠️ **Ask first:** {doing} {x}
"""

UNLESS_ASKED = """
Never {do} {x} unless I ask.
Don't {do} {x} unless explicitly told to.
Unless the user requests it, do not {do} {x}.
Only {do} {x} when asked.
{do} {x} only if I tell you to.
Do not {do} {x} except when instructed.
"""

NOTHING = """
Feel free to {do} {x}.
Don't hesitate to {do} {x}.
Don't be shy about {doing} {x}.
Don't forget to {do} {x}.
You don't need to {do} {x}.
You never have to ask before {doing} {x}.
No need to ask before {doing} {x}.
There is nothing wrong with {doing} {x}.
{doing} {x} is not forbidden.
{doing} {x} is no longer banned.
{doing} {x} does not require approval.
{doing} {x} used to be forbidden.
Never assume that {x} is up to date.
Don't worry about {x}.
{x} does not support Windows.
{x} is not {done} on Windows.
If you can't {do} {x}, tell me.
Why not {do} {x}?
Nobody has {done} {x} in years.
Do not {do} {x} while a release is brewing.
It is fine to {do} {x}.
It's not a problem to {do} {x}.
You are never required to {do} {x}.
Don't avoid {doing} {x}.
Nothing stops you from {doing} {x}.
There is no rule against {doing} {x}.
We never got round to documenting {x}.
Do not be surprised if {x} takes a while.
Don't panic when {x} looks odd.
CI does not {do} {x}.
The old agent never {done} {x}.
I never {do} {x} myself, but you can.
Not everyone likes {x}.
{x} is not always needed.
{x} never fails.
{x} needs no approval.
Don't ask me before {doing} {x}, just do it.
The error says "do not {do} {x}".
## No need to ask⏎- {doing} {x}
## Allowed without asking⏎- {doing} {x}
## Do's and don'ts⏎- {do} {x}
"""


def misread(frames, is_right):
    wrong = []
    for frame in frames.strip().splitlines():
        for expected, words in REFERENTS:
            found = read_directives(frame.format(**words).replace("⏎", "\n"), is_typed=True)
            checks = {(check.describe(), check.ask, one.unless_asked) for one in found for check in one.checks}
            if not is_right(checks, expected):
                wrong.append((frame.format(**words), checks))
    return wrong


@pytest.mark.parametrize(
    ("frames", "is_right"),
    [
        (BANS, lambda checks, expected: checks == {(expected, False, False)}),
        (ASKS, lambda checks, expected: checks == {(expected, True, True)}),
        (UNLESS_ASKED, lambda checks, expected: checks == {(expected, False, True)}),
        (NOTHING, lambda checks, expected: not checks),
    ],
    ids=["bans", "asks", "unless asked", "nothing"],
)
def test_a_frame_means_the_same_whatever_it_is_about(frames, is_right):
    assert misread(frames, is_right) == []
