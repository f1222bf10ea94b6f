"""What families keep, and the record of who changed it."""

from django.contrib import admin

from approvals.models import AppliedChange, Approval
from careportal.admin.base import HistoryAdmin, ReadOnlyAdmin
from families import models

# Model, its columns after id and family, its filters, and what a search reads besides the family's name.
# A search is part of the page's address, so none invites a medicine's name or an appointment's title.
_LISTS = [
    (models.HealthProfile, ["recipient"], [], ["recipient__name"]),
    (models.Medication, ["recipient", "name", "dose", "stopped"], ["stopped"], ["recipient__name"]),
    (models.Dose, ["medication", "due", "status", "recorded_by"], ["status", "due"], []),
    (models.Appointment, ["recipient", "title", "start", "cancelled"], ["cancelled", "start"], ["recipient__name"]),
    (models.Shift, ["title", "start", "assignee", "cancelled"], ["cancelled", "start"], ["title"]),
    (models.Series, ["title", "rule", "assignee", "last_day"], [], ["title"]),
    (models.Away, ["member", "start", "end"], ["start"], []),
    (models.Pause, ["member", "start", "end"], ["start"], []),
    (models.Reminder, ["member", "at", "due_at"], ["at"], []),
    (models.Note, ["author", "about_health", "created_at"], ["about_health", "created_at"], []),
    (models.Lesson, ["author", "retired", "created_at"], ["retired"], []),
    (models.Question, ["member", "kind", "is_open", "asked_at"], ["is_open"], []),
    (Approval, ["kind", "requester", "state", "decided_by", "created_at"], ["state", "created_at"], ["=kind"]),
    (AppliedChange, ["kind", "member", "undone", "at"], ["undone", "at"], ["=kind"]),
    (models.AuditEntry, ["at", "who", "door", "action", "what"], ["action", "door", "at"], ["who"]),
]

for model, columns, filters, searched in _LISTS:
    admin.site.register(
        model,
        HistoryAdmin if hasattr(model, "history") else ReadOnlyAdmin,
        list_display=["id", "family", *columns],
        list_filter=filters,
        search_fields=searched,
    )
