from django.contrib.admin.apps import SimpleAdminConfig


class OperatorAdminConfig(SimpleAdminConfig):
    """Libraries' own admin modules are left out: they would edit passwords, addresses and second factors."""

    default_site = "careportal.admin.site.OperatorSite"
