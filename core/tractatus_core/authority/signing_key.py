from tractatus_core.authority.vault import KEYRING_SERVICE

__all__ = ["KEYRING_SERVICE"]
