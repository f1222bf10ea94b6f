"""The demo's phone. Outside the demo these tags give nothing."""

from django import template
from django.conf import settings
from django.template import Context
from django.template.loader import render_to_string

register = template.Library()


@register.simple_tag
def sandbox_button() -> str:
    return render_to_string("sandbox/_button.html") if settings.IS_DEMO else ""


@register.simple_tag(takes_context=True)
def sandbox(context: Context) -> str:
    if not settings.IS_DEMO:
        return ""
    from careportal.demo.phone import render_phone

    return render_phone(context["request"])
