"""The REST API and its OpenAPI schema."""

from careportal.settings import environment as env

API_REQUESTS_PER_MINUTE = env.number("CAREPORTAL_API_RATE", 300)

REST_FRAMEWORK = {
    # No sessions: what comes through this door is an integration, never a signed-in person.
    "DEFAULT_AUTHENTICATION_CLASSES": ["careportal.api.guards.TokenAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["careportal.api.guards.WithinScope"],
    "DEFAULT_THROTTLE_CLASSES": ["careportal.api.guards.TokenThrottle"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser", "rest_framework.parsers.MultiPartParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "careportal.api.listing.Pages",
    "DEFAULT_FILTER_BACKENDS": ["careportal.api.listing.Filters"],
    "DEFAULT_METADATA_CLASS": None,
    "EXCEPTION_HANDLER": "careportal.api.problems.answer",
    "URL_FORMAT_OVERRIDE": None,
}

SPECTACULAR_SETTINGS = {
    "TITLE": "careportal",
    "DESCRIPTION": "Read and change a family's records, with the access of the member who made the token.",
    "VERSION": "1",
    "DEFAULT_GENERATOR_CLASS": "careportal.api.schema.Generator",
    "DEFAULT_QUERY_MANAGER": "across_families",
    "COMPONENT_SPLIT_REQUEST": True,
    # Many records have a `status` or `state`, so each enum stays with its field.
    "POSTPROCESSING_HOOKS": [],
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "SORT_OPERATIONS": False,
}
