"""Where the frozen program starts."""

import os
import sys


def restore_environment() -> None:
    """git, the browser and every other child must load the system's libraries, not the bundled ones."""
    if sys.platform == "linux":
        os.environ.pop("LD_LIBRARY_PATH", None)
        if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
            os.environ["LD_LIBRARY_PATH"] = original
    # With these set, a Tractatus that this one starts would skip setting its own libraries up.
    for name in [name for name in os.environ if name.startswith("_PYI_")]:
        del os.environ[name]


if __name__ == "__main__":
    restore_environment()
    sys.argv[0] = sys.executable  # which is a bare name if the shell found it on the PATH

    from tractatus_desktop.main import main

    main()
