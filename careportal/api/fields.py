"""What request bodies are made of. They check shape only: the rules belong to each typed change."""

from datetime import datetime
from typing import Any

from django.utils import timezone
from rest_framework import serializers

from families import clock

LARGEST_ID = 10**18 - 1


class Body(serializers.Serializer):
    def to_internal_value(self, data: Any) -> dict[str, Any]:
        """A misspelt field is refused, since ignoring it would change something other than what was meant."""
        if isinstance(data, dict) and (unknown := sorted(data.keys() - self.fields.keys())):
            raise serializers.ValidationError({name: ["There is no such field."] for name in unknown})
        return super().to_internal_value(data)


class IdField(serializers.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=1, max_value=LARGEST_ID, **options)


class WallTimeField(serializers.DateTimeField):
    """Gives the time on the family's wall clock, which is what changes take."""

    def __init__(self, **options: Any) -> None:
        super().__init__(help_text="With no offset, it is the family's local time.", **options)

    def to_internal_value(self, value: Any) -> datetime:
        zone = timezone.get_current_timezone()
        instant = super().to_internal_value(value)
        if isinstance(value, str) and ":" not in value:
            raise serializers.ValidationError("Give a time of day too, like 2027-01-31T14:00.")
        if instant.fold:
            raise serializers.ValidationError("The clocks go back then. Only the first of the two hours can be used.")
        return clock.wall_time(instant, zone)


class TimesField(serializers.ListField):
    child = serializers.CharField(max_length=16)

    def __init__(self, **options: Any) -> None:
        help_text = "Daily times such as 08:00. An empty list means as needed, and null unknown."
        super().__init__(max_length=24, allow_null=True, help_text=help_text, **options)
