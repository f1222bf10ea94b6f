from typing import Any

from allauth.account.models import EmailAddress
from allauth.account.stages import EmailVerificationStage


class AddressStage(EmailVerificationStage):
    """Holds back an open sign-up until its address is proved. Someone who only texts has none to prove."""

    def handle(self) -> tuple[Any, bool]:
        person = self.login.user
        if person is None or EmailAddress.objects.filter(user=person, email=person.email, verified=False).exists():
            return super().handle()
        return None, True
