from families.models.audit import AuditEntry, Door
from families.models.base import Due, FamilyRecord, Tick, due_index
from families.models.health import Dose, HealthProfile, Medication
from families.models.memory import Lesson, Note
from families.models.messages import Message, Question
from families.models.people import Consent, Family, FamilyGrant, FamilyGroupGrant, Member, Person
from families.models.schedule import Appointment, Away, Duty, Pause, Reminder, Series, Shift

__all__ = [
    "Appointment", "AuditEntry", "Away", "Consent", "Door", "Dose", "Due", "Duty", "Family", "FamilyGrant",
    "FamilyGroupGrant", "FamilyRecord", "HealthProfile", "Lesson", "Medication", "Member", "Message", "Note", "Pause",
    "Person", "Question", "Reminder", "Series", "Shift", "Tick", "due_index",
]  # fmt: skip
