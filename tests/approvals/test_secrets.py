from approvals.secrets import SecretField


def test_a_secret_is_stored_as_ciphertext_and_read_back():
    field = SecretField()
    stored = field.get_prep_value("open sesame")
    assert "sesame" not in stored
    assert field.from_db_value(stored) == "open sesame"


def test_under_another_key_it_reads_as_empty(settings):
    stored = SecretField().get_prep_value("open sesame")
    settings.SECRET_KEY = "another key"
    assert SecretField().from_db_value(stored) == ""
