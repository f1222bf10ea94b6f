"""The typed changes to a family's own records. Importing a module registers its changes, so all are imported here."""

from importlib import import_module
from pkgutil import iter_modules

for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")
