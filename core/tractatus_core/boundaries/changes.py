from tractatus_core.authority.change import Change

CHANGES: tuple[type[Change], ...] = ()
