from tractatus_core.authority.signing_key import SigningKey
from tractatus_core.authority.tokens import ChangeTokens
from tractatus_core.basics import Basics


class Authority:
    def __init__(self, basics: Basics) -> None:
        self.tokens = ChangeTokens(SigningKey(), basics.clock)
