from django.http import HttpResponse
from django.urls import include, path

urlpatterns = [
    path("accounts/", include("allauth.urls")),
    path("invitations/<str:token>/", lambda request, token: HttpResponse(status=404), name="invitation"),
]
