from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache

from families import jobs


@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    try:
        problem = "" if jobs.has_swept_recently() else "the sweep has not run lately"
    except DatabaseError:
        problem = "the database does not answer"
    return HttpResponse(problem or "ok", content_type="text/plain", status=503 if problem else 200)
