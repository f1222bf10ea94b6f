import shutil
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.local import model, texts, warm_up
from agent.local.tokens import WINDOW, windows
from families.errors import InputError


@pytest.fixture
def own_folder(tmp_path, monkeypatch):
    shutil.copytree(model.BUNDLED, tmp_path, dirs_exist_ok=True)
    monkeypatch.setenv(model.FOLDER_VARIABLE, str(tmp_path))
    return tmp_path


def test_an_operators_folder_replaces_the_bundled_model(own_folder):
    never_sure = model.Model(model.BUNDLED).thresholds.model_copy(update={"write": 1.1})
    (own_folder / model.THRESHOLDS_FILE).write_text(never_sure.model_dump_json())
    assert [part.is_sure for part in texts.read("I can do groceries saturday")] == [False]


@pytest.mark.parametrize("name", [model.NETWORK_FILE, model.TOKENIZER_FILE, model.THRESHOLDS_FILE])
def test_a_damaged_folder_is_refused_by_name(own_folder, name):
    (own_folder / name).write_text("{")
    with pytest.raises(InputError, match=name):
        warm_up()


def test_a_model_built_for_other_labels_is_refused(own_folder, monkeypatch):
    monkeypatch.setattr(model, "LABELS", "{}")
    with pytest.raises(InputError, match="another version"):
        warm_up()


def test_the_bundled_model_is_under_40_mb():
    assert sum(path.stat().st_size for path in model.BUNDLED.iterdir()) < 40_000_000


def test_the_runtime_needs_neither_django_nor_torch():
    script = "import sys, agent.local.replies; agent.local.warm_up(); print({'django', 'torch'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


@given(st.integers(0, 2000))
def test_windows_cover_every_token(length):
    stretches = list(windows(length))
    assert {token for stretch in stretches for token in stretch} == set(range(length))
    assert max(map(len, stretches)) <= WINDOW
