"""A clinic's FHIR R4 server. Whatever it sends is checked before it is used."""

import json
from datetime import UTC, datetime
from typing import Annotated, Any, TypeVar
from urllib.parse import urlencode
from uuid import uuid4

from pydantic import AwareDatetime, BaseModel, ConfigDict, StringConstraints, ValidationError

from approvals import addresses
from approvals.cases.models import Destination

#: The namespace of our identifiers.
SYSTEM = "urn:careportal:booking"
MOST_SLOTS = 200

Id = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9.-]{0,63}$")]


class Refused(addresses.Failed):
    """The server answered, and asking again will not help."""


class Part(BaseModel):
    model_config = ConfigDict(extra="allow")


class Meta(Part):
    versionId: Id | None = None


class Reference(Part):
    reference: str = ""

    def id_of(self, kind: str) -> str:
        """Servers may give a whole URL, or a version."""
        steps = self.reference.partition("/_history/")[0].split("/")
        return steps[-1] if steps[-2:-1] == [kind] else ""


class Coding(Part):
    display: str = ""


class Concept(Part):
    text: str = ""
    coding: list[Coding] = []

    def say(self) -> str:
        return self.text or next((each.display for each in self.coding if each.display), "")


class HumanName(Part):
    text: str = ""
    family: str = ""
    given: list[str] = []

    def say(self) -> str:
        return " ".join([*self.given, self.family]).strip() or self.text


class Resource(Part):
    id: Id
    meta: Meta = Meta()

    def plain(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_unset=True)


class Patient(Resource):
    name: list[HumanName] = []


class Slot(Resource):
    status: str
    start: AwareDatetime
    end: AwareDatetime
    specialty: list[Concept] = []


class Participant(Part):
    actor: Reference = Reference()


class Identifier(Part):
    value: str = ""


class Appointment(Resource):
    status: Id
    start: AwareDatetime | None = None
    identifier: list[Identifier] = []
    participant: list[Participant] = []
    slot: list[Reference] = []

    @property
    def patients(self) -> list[str]:
        return [found for each in self.participant if (found := each.actor.id_of("Patient"))]


class Entry(Part):
    resource: dict[str, Any] = {}


class Bundle(Part):
    type: str
    entry: list[Entry] = []


Shape = TypeVar("Shape", bound=Part)


class Clinic:
    """Every method may raise `addresses.Failed`."""

    def __init__(self, destination: Destination) -> None:
        self.destination = destination

    def patient(self) -> Patient:
        return _shaped(Patient, self._get(f"Patient/{self.destination.patient_id}"))

    def free_slots(self, since: datetime) -> list[Slot]:
        query = {"status": "free", "start": f"ge{since.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"}
        if self.destination.schedule_id:
            query["schedule"] = f"Schedule/{self.destination.schedule_id}"
        slots = self._search(Slot, query | {"_sort": "start", "_count": str(MOST_SLOTS)})
        # A server may ignore any parameter that it does not know.
        free = [slot for slot in slots if slot.status == "free" and since <= slot.start < slot.end]
        return sorted(free, key=lambda slot: slot.start)[:MOST_SLOTS]

    def bookings(self, identifier: str) -> list[Appointment]:
        found = self._search(Appointment, {"identifier": f"{SYSTEM}|{identifier}"})
        return [each for each in found if any(known.value == identifier for known in each.identifier)]

    def book(self, identifier: str, patient_id: str, slot: Slot) -> addresses.Answer:
        """A conditional create alone lets racing requests through, so the slot is taken in the same transaction."""
        appointment = {
            "resourceType": "Appointment",
            "identifier": [{"system": SYSTEM, "value": identifier}],
            "status": "booked",
            "slot": [{"reference": f"Slot/{slot.id}"}],
            "start": slot.start.isoformat(),
            "end": slot.end.isoformat(),
            "participant": [{"actor": {"reference": f"Patient/{patient_id}"}, "status": "accepted"}],
        }
        create = {"method": "POST", "url": "Appointment", "ifNoneExist": f"identifier={SYSTEM}|{identifier}"}
        entry = {"fullUrl": uuid4().urn, "resource": appointment, "request": create}
        return self._transact([entry, _update(slot, "busy")])

    def cancel(self, bookings: list[Appointment], slot_id: str) -> addresses.Answer:
        entries = [_update(booking, "cancelled") for booking in bookings]
        if any(each.id_of("Slot") == slot_id for booking in bookings for each in booking.slot):
            entries.append(_update(_shaped(Slot, self._get(f"Slot/{slot_id}")), "free"))
        return self._transact(entries)

    def _search(self, shape: type[Shape], query: dict[str, str]) -> list[Shape]:
        bundle = _shaped(Bundle, self._get(f"{shape.__name__}?{urlencode(query)}"))
        resources = (entry.resource for entry in bundle.entry)
        return [_shaped(shape, each) for each in resources if each.get("resourceType") == shape.__name__]

    def _get(self, path: str) -> Any:
        answer = self._request("GET", f"{self.destination.address}/{path}")
        if answer.is_temporary:
            raise addresses.NoAnswer(answer.refusal)
        if not answer.is_success:
            raise Refused(answer.refusal)
        try:
            return json.loads(answer.body.replace(b"\\u0000", b""))
        except (ValueError, RecursionError) as error:
            raise Refused("Its answer was not FHIR") from error

    def _transact(self, entries: list[dict[str, Any]]) -> addresses.Answer:
        bundle = {"resourceType": "Bundle", "type": "transaction", "entry": entries}
        return self._request("POST", self.destination.address, json.dumps(bundle).encode())

    def _request(self, method: str, url: str, body: bytes | None = None) -> addresses.Answer:
        headers = {"Accept": "application/fhir+json", "Cache-Control": "no-cache"}
        if body:
            headers["Content-Type"] = "application/fhir+json"
        if self.destination.secret:
            headers["Authorization"] = f"Bearer {self.destination.secret}"
        return addresses.request(method, url, body=body, headers=headers)


def _update(resource: Slot | Appointment, status: str) -> dict[str, Any]:
    request = {"method": "PUT", "url": f"{type(resource).__name__}/{resource.id}"}
    if resource.meta.versionId:
        request["ifMatch"] = f'W/"{resource.meta.versionId}"'
    return {"resource": resource.plain() | {"status": status}, "request": request}


def _shaped(shape: type[Shape], data: Any) -> Shape:
    try:
        return shape.model_validate(data)
    except ValidationError as error:
        raise Refused("Its answer was not FHIR") from error
