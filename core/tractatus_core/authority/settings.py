from tractatus_core.setting_section import Section


class AuthoritySettings(Section):
    pass
