from tests.support.signing_in import visitor  # noqa: F401
