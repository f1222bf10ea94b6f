"""Credentials that families enter, encrypted at rest under the installation's secret key."""

import base64
from typing import TYPE_CHECKING, Any

from cryptography.fernet import Fernet, InvalidToken
from django.conf import settings
from django.core import checks
from django.db import models
from django.utils.crypto import salted_hmac

if TYPE_CHECKING:
    _TextField = models.TextField[str, str]
else:
    _TextField = models.TextField


class SecretField(_TextField):
    """Plain text in Python, and ciphertext in the database. No model form or admin page offers it.

    After a change of secret key it reads as empty, so the family is asked for it again and nothing else breaks.
    """

    def __init__(self, **options: Any) -> None:
        super().__init__(**options | {"editable": False, "blank": True, "serialize": False})

    def get_prep_value(self, value: str) -> str:
        return _cipher().encrypt(value.encode()).decode() if value else ""

    def from_db_value(self, value: str, *_: Any) -> str:
        try:
            return _cipher().decrypt(value).decode() if value else ""
        except InvalidToken:
            return ""

    def check(self, **kwargs: Any) -> list[checks.CheckMessage]:
        errors = super().check(**kwargs)
        if hasattr(self.model, "instance_type"):  # As only simple-history's models have.
            hint = f"Use HistoricalRecords(excluded_fields=[{self.name!r}])."
            errors.append(checks.Error("A secret would be kept in history.", hint, self, "approvals.E001"))
        return errors


def _cipher() -> Fernet:
    key = salted_hmac("approvals.secrets", "at rest", settings.SECRET_KEY, algorithm="sha256").digest()
    return Fernet(base64.urlsafe_b64encode(key))
