"""The ways in that allauth does not have. Opening a link changes nothing, as mail scanners and previews open them."""

from allauth.account.utils import perform_login
from django.conf import settings
from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from careportal.accounts import links


@never_cache
def sign_in_by_link(request: HttpRequest, token: str) -> HttpResponse:
    found = links.read(token)
    if found and request.method != "POST" and not settings.IS_DEMO:
        return render(request, "accounts/link.html", {"name": found.person.name})
    if not (found and links.use_up(found)):
        return render(request, "accounts/dead_link.html", status=404)
    logout(request)
    return perform_login(request, found.person)
