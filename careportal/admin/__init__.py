"""The operator's admin. Every module here is imported at start, and registers its models with `admin.register`."""
