from approvals.changes.health import ChangeMedication


def raise_lisinopril(world, dose="20 mg"):
    return ChangeMedication(medication_id=world.medication("Lisinopril").pk, dose=dose)


def test_an_approved_change_is_applied_and_names_both_people(world):
    result = world.submit(world.ben, raise_lisinopril(world))
    assert world.medication("Lisinopril").dose == "10 mg"
    [prompt] = world.heard(world.cora)
    assert "from 10 mg at 8 AM to 20 mg at 8 AM" in prompt

    assert world.decide(world.cora, result.approval).is_done

    version = world.medication("Lisinopril").history.latest()
    assert (version.dose, version.history_user) == ("20 mg", world.cora.person)
    assert version.history_change_reason == "Asked by Ben Alder, approved by Cora Alder"
    [news] = world.heard(world.ben)
    assert news.startswith("Cora Alder approved this, and it is done")
