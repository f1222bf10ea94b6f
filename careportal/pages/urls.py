from django.http import HttpResponse
from django.urls import path


def _soon(request: object, family_id: int = 0) -> HttpResponse:
    return HttpResponse(status=404)


urlpatterns = [
    path("", _soon, name="home"),
    path("families/", _soon, name="families"),
    *(
        path(f"families/<int:family_id>/{name}/", _soon, name=name)
        for name in ("today", "week", "approvals", "medicines", "team")
    ),
]
