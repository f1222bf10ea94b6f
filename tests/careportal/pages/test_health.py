from datetime import time

import pytest

from approvals.changes.health import ChangeMedication, SetHealthProfile
from tests.support.pages import Visitor

MORNING = {"day": "2027-02-01", "at": "08:00"}


@pytest.fixture
def cora(world):
    return Visitor(world, world.cora)


@pytest.fixture
def ben(world):
    return Visitor(world, world.ben)


def approve_the_latest(world, cora):
    approval = world.family.approvals.last()
    return cora.post("approve", approval.pk, digest=approval.digest)


def test_a_change_is_flagged_until_approved_and_history_names_both(world, cora, ben):
    page = ben.fill("medicine-change", world.medication("Lisinopril").pk, dose="20 mg")
    assert "A change was reported. Check before giving." in page
    assert "from 10 mg at 8 AM to 20 mg at 8 AM" in ben.read("today")
    assert world.family.approvals.get().digest in cora.read("approvals")
    approve_the_latest(world, cora)
    assert world.medication("Lisinopril").dose == "20 mg"
    assert "Asked by Ben Alder, approved by Cora Alder" in ben.read("medicine-history")


@pytest.mark.parametrize("sent", [{}, {"digest": "0" * 64}])
def test_an_approval_needs_the_digest_that_was_shown(world, cora, ben, sent):
    ben.fill("medicine-stop", world.medication("Lisinopril").pk)
    assert "not the change you were shown" in cora.post("approve", world.family.approvals.get().pk, **sent)
    assert not world.medication("Lisinopril").stopped


def test_rejecting_changes_nothing(world, cora, ben):
    ben.fill("medicine-stop", world.medication("Lisinopril").pk)
    approval = world.family.approvals.get()
    assert "Rejected" in cora.post("reject", approval.pk, digest=approval.digest)
    assert not world.medication("Lisinopril").stopped


@pytest.mark.parametrize(
    ("answers", "times"),
    [({"times": "8 am and 6:30 pm"}, ["08:00", "18:30"]), ({"timing": "as_needed"}, []), ({"timing": "unknown"}, None)],
)
def test_a_coordinator_checks_their_own_new_medicine(world, cora, answers, times):
    assert "Approve this change" in cora.fill("medicine-add", name="Senna", dose="8.6 mg", **answers)
    approve_the_latest(world, cora)
    assert world.medication("Senna").times == times


def test_a_time_that_could_be_either_is_refused_at_its_field(world, cora):
    page = cora.fill("medicine-add", name="Senna", times="8")
    assert "At what times?: '8' is not a time of day" in page
    assert not world.family.approvals.exists()


def test_a_dose_shows_who_gave_it_and_is_not_overwritten_unawares(world, cora, ben):
    lisinopril = world.medication("Lisinopril").pk
    assert "2 doses have not been recorded" in cora.read("today")
    ben.post("dose-record", lisinopril, status="taken", **MORNING)
    assert "Ben Alder, 10 AM" in cora.read("medicines")
    assert "poison control" in cora.post("dose-record", lisinopril, status="taken", **MORNING)
    assert "Ben already recorded" in cora.post("dose-record", lisinopril, status="missed", **MORNING)
    assert world.family.doses.get().status == "taken"
    cora.fill("dose-record", lisinopril, status="missed", corrects="on")
    assert "1 dose was missed today" in cora.read("today")


def test_a_dose_given_before_its_time_was_changed_is_not_offered_blindly(world, cora, ben):
    lisinopril = world.medication("Lisinopril").pk
    ben.post("dose-record", lisinopril, status="taken", **MORNING)
    world.approved(world.ben, ChangeMedication(medication_id=lisinopril, times=[time(12)]))
    assert "given today at another time" in cora.read("medicines")


def test_an_old_form_cannot_drop_an_allergy(world, cora):
    send = cora.open("health-edit", world.rose.pk)
    world.submit(world.cora, SetHealthProfile(recipient_id=world.rose.pk, allergies=["sulfa", "latex"]))
    assert "Someone changed this" in send(conditions="gout")
    assert "Sulfa and latex" in cora.fill("health-edit", world.rose.pk, conditions="gout\n\n asthma ")
    assert world.family.health_profiles.get().conditions == ["gout", "asthma"]


def test_insurance_is_changed(world, cora):
    assert "Seaway Silver" in cora.fill("insurance-edit", world.rose.pk, insurance="Seaway Silver")


def test_anyone_can_raise_the_alarm(world, cora):
    lou = Visitor(world, world.lou)
    assert "call 911 now" in lou.read("alarm")
    lou.fill("alarm", trouble="fall", words="She slipped on the step")
    assert world.family.alerts.get().code == "FALL_REPORTED"
    assert "slipped on the step" in world.heard(world.cora)[-1]
    assert "A fall was reported" in cora.read("today")
