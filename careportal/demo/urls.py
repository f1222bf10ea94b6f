from django.urls import path

from careportal import urls
from careportal.demo import cases, entrance, phone
from careportal.pages.checkins import sandbox as calls

urlpatterns = [
    path("sandbox/enter/<token>/", entrance.enter, name="sandbox-enter"),
    path("sandbox/phone/", phone.phone, name="sandbox-phone"),
    path("sandbox/phone/pick-up/", phone.pick_up, name="sandbox-pick-up"),
    path("sandbox/phone/send/", phone.send, name="sandbox-send"),
    path("sandbox/view-as/", phone.view_as, name="sandbox-view-as"),
    *calls.urlpatterns,
    *cases.urlpatterns,
    *urls.urlpatterns,
]
