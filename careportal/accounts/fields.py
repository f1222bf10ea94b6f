from typing import Any

from django import forms

from families import phones


class PhoneField(forms.CharField):
    """A number as people write it, cleaned to E.164."""

    widget = forms.TelInput

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(max_length=40, **kwargs)

    def clean(self, value: Any) -> str:
        typed = super().clean(value)
        try:
            return phones.normalize(typed) if typed else ""
        except ValueError as error:
            raise forms.ValidationError("Enter a whole phone number, with its area code.") from error
