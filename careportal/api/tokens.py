"""The page on which a person makes and revokes their tokens."""

from datetime import timedelta
from typing import Any, cast

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Count, Min
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from careportal.api.models import Token
from families.models import Door, Person

MOST_TOKENS = 20
ALL = "all"


class TokenForm(forms.Form):
    name = forms.CharField(label="What is it for?", max_length=100, help_text="Such as “Agency rota”.")
    family = forms.ChoiceField(label="Which family?")
    scope = forms.ChoiceField(
        label="What may it do?", choices=Token.Scope.choices, initial=Token.Scope.READ, widget=forms.RadioSelect
    )
    days = forms.TypedChoiceField(
        label="How long does it last?",
        choices=[(30, "30 days"), (90, "90 days"), (365, "A year")],
        coerce=int,
        initial=90,
    )

    def __init__(self, person: Person, data: Any) -> None:
        super().__init__(data)
        self.person = person
        self.members = list(person.memberships.active().select_related("family").order_by("family__name"))
        choices = [(str(member.family_id), member.family.name) for member in self.members]
        if len(choices) > 1:
            choices.append((ALL, f"All {len(choices)} that you are in now"))
        cast(forms.ChoiceField, self.fields["family"]).choices = choices

    def clean(self) -> None:
        if self.person.api_tokens.live().count() >= MOST_TOKENS:
            raise forms.ValidationError(f"You have {MOST_TOKENS} tokens already. Revoke one first.")

    def issue(self) -> str:
        asked = self.cleaned_data
        members = [member for member in self.members if asked["family"] in (ALL, str(member.family_id))]
        return Token.issue(
            self.person, members, name=asked["name"], scope=asked["scope"], lasts=timedelta(asked["days"])
        )


@never_cache
@login_required
def tokens(request: HttpRequest) -> HttpResponse:
    person = cast(Person, request.user)
    form = TokenForm(person, request.POST if request.method == "POST" else None)
    if form.is_valid():
        # Shown in this one answer. A redirect would have to keep the secret in the session.
        return render(request, "api/new_token.html", {"secret": form.issue(), "name": form.cleaned_data["name"]})
    live = person.api_tokens.live().filter(memberships__in=person.memberships.active())
    live = live.annotate(families=Count("memberships"), family_name=Min("memberships__family__name"))
    return render(request, "api/tokens.html", {"form": form, "tokens": live.order_by("-pk")})


@login_required
@require_POST
def revoke(request: HttpRequest, token_id: int) -> HttpResponse:
    person = cast(Person, request.user)
    token = get_object_or_404(person.api_tokens, pk=token_id)
    token.revoke(person, Door.PAGE)
    messages.success(request, f"“{token.name}” no longer works.")
    return redirect("api-tokens")
