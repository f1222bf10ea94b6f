from django.urls import path

from careportal.pages.imports import views

urlpatterns = [
    path("families/<int:family_id>/import/", views.choose_file, name="import"),
    path("families/<int:family_id>/import/add/", views.add_lines, name="import-add"),
]
