from tractatus_core.setting_section import Section


class BoundarySettings(Section):
    pass
