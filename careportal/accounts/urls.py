from django.http import HttpResponse
from django.urls import include, path

from careportal.accounts import views

urlpatterns = [
    path("accounts/link/<str:token>/", views.sign_in_by_link, name="sign-in-link"),
    path("accounts/", include("allauth.urls")),
    path("invitations/<str:token>/", lambda request, token: HttpResponse(status=404), name="invitation"),
]
