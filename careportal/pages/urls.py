from django.http import HttpResponse
from django.urls import path

urlpatterns = [
    path("families/<int:family_id>/approvals/", lambda request, family_id: HttpResponse(status=404), name="approvals"),
]
