"""The pieces that pages share."""

from typing import Any

from django import template
from django.conf import settings
from django.template import Context
from django.utils.module_loading import import_string
from django.utils.safestring import SafeString, mark_safe

from careportal.pages import navigation as sections

register = template.Library()


@register.inclusion_tag("parts/navigation.html", takes_context=True)
def navigation(context: Context) -> dict[str, Any]:
    links = sections.links(context["family"], context["can"], context["request"].path)
    return {"tabs": links[: sections.TABS], "more": links[sections.TABS :]}


@register.inclusion_tag("parts/disconnected.html")
def warn_if_disconnected() -> dict[str, Any]:
    return {"is_connected": import_string(settings.SMS_CARRIER)().is_connected()}


@register.simple_tag
def in_place() -> SafeString:
    """Attributes for a form whose answer replaces the content, without a page load or a jump to the top."""
    return mark_safe(
        'hx-boost="true" hx-target="#main" hx-select="#main" hx-swap="outerHTML show:none" hx-sync="this:drop"'
    )


@register.inclusion_tag("parts/action.html")
def action(url: str, label: str, *, about: object = "", style: str = "", **fields: object) -> dict[str, Any]:
    """A button that posts `fields`. `about` tells a screen reader which of many like buttons it is."""
    return {"url": url, "label": label, "about": about, "style": style, "fields": fields}
