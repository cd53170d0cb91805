from tractatus_core.setting_section import Section


class SessionSettings(Section):
    pass
