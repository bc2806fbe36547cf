"""Template protection: keys, the `Scheme` and `Protector` contracts, and a module for each scheme.

The names are those in `public`. They are imported on first use, since scikit-learn takes over a second to
import, and a recogniser that searches packed codes needs only `base.keys`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from revoca.protection.public import *  # noqa: F403
else:

    def __getattr__(name):
        public = import_module(f"{__name__}.public")
        if name != "__all__" and name not in public.__all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(public, name)
