"""What the OpenAPI schema needs beyond the serializers: the token, plain names, and the errors."""

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import Direction, OpenApiResponse

from careportal.api.problems import ProblemSerializer

_ANY_PROBLEMS = {
    400: "The request is malformed.",
    401: "The token is missing, unknown, expired or revoked.",
    404: "It does not exist, or is not yours to see or change.",
    429: "Too many requests. Wait the seconds given in Retry-After.",
}
_WRITE_PROBLEMS = {
    403: "The token's scope does not allow this, or it takes a signed-in person.",
    409: "It cannot be done as things stand. Nothing changed.",
    411: "The body was sent in chunks, with no Content-Length.",
    413: "The body is too large.",
    415: "The body is not of a type that this address takes.",
}
PROBLEMS = dict(sorted((_ANY_PROBLEMS | _WRITE_PROBLEMS).items()))


class TokenScheme(OpenApiAuthenticationExtension):
    target_class = "careportal.api.guards.TokenAuthentication"
    name = "token"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class Schema(AutoSchema):
    def get_tags(self) -> list[str]:
        return [self.view.title]

    def get_operation_id(self) -> str:
        return f"{self.view.basename.removeprefix('api-')}_{self.view.action}".replace("-", "_")

    def get_description(self) -> str:
        return "Read one." if self.view.action == "retrieve" else super().get_description()

    def _get_response_bodies(self, direction: Direction = "response") -> dict[str, Any]:
        problems = _ANY_PROBLEMS if self.method == "GET" else PROBLEMS
        return super()._get_response_bodies(direction) | {
            str(code): self._get_response_for_code(OpenApiResponse(ProblemSerializer, why), str(code))
            for code, why in problems.items()
        }
