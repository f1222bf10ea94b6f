"""The tools that a plan may call. Each is a typed change, judged by the provenance policy."""

from approvals.cases.tools.appointments import AddToCalendar, BookAppointment, CancelBooking, PhoneOffice
from approvals.cases.tools.base import ToolUse
from approvals.cases.tools.sharing import GrantAccess, SendEmail, UploadDocument

BY_NAME: dict[str, type[ToolUse]] = {
    each.tool: each
    for each in (BookAppointment, CancelBooking, AddToCalendar, PhoneOffice, UploadDocument, SendEmail, GrantAccess)
}
