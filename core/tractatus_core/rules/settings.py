from tractatus_core.setting_section import Section


class RuleSettings(Section):
    pass
