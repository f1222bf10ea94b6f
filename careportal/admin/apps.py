import pkgutil
from importlib import import_module

from django.contrib.admin.apps import SimpleAdminConfig

from careportal import admin


class OperatorAdminConfig(SimpleAdminConfig):
    """Libraries' own admin modules are left out: they would edit passwords, addresses and second factors."""

    default_site = "careportal.admin.site.OperatorSite"

    def ready(self) -> None:
        super().ready()
        for module in pkgutil.iter_modules(admin.__path__, prefix=f"{admin.__name__}."):
            import_module(module.name)
