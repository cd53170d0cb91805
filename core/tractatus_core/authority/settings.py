from pydantic import Field

from tractatus_core.setting_section import Section


class AuthoritySettings(Section):
    guesses_before_wait: int = Field(
        default=5, ge=1, le=10, description="Wrong passphrases or codes in a row before an approver has to wait."
    )
