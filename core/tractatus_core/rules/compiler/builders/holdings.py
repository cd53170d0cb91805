"""The builders for secrets, dependencies and headers, under the names that `building` knows."""

from tractatus_core.rules.compiler.builders.dependencies import banned as dependencies
from tractatus_core.rules.compiler.builders.headers import required as headers
from tractatus_core.rules.compiler.builders.secrets import banned as secrets

__all__ = ["dependencies", "headers", "secrets"]
