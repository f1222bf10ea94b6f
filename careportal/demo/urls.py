from careportal import urls

urlpatterns = [*urls.urlpatterns]
