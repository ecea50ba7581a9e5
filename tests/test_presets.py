"""Preset files: an installed task with other options, under a name of its own."""

import pytest

import panchayat
from environment.core.catalogue import catalogue_entry, catalogue_size
from environment.core.errors import PanchayatError
from environment.core.models import ResetParams
from environment.core.policies import shown
from environment.loading import load_registry
from panchayat._commands.check.subject import finish
from tests.playing import REGISTRY, as_sent
from tests.serving import serving

HAMLET = "format: 1\nbased_on: hard\noptions: {families: 12}\n"


def loaded(folder, content=HAMLET):
    (folder / "hamlet.yaml").write_bytes(
        content if isinstance(content, bytes) else content.encode()
    )
    return load_registry(folder)


def start(registry, **params):
    return registry.reset(ResetParams(task_id="hamlet", seed=0, **params))


def test_the_files_options_count_as_named_and_the_users_win(tmp_path):
    registry = loaded(tmp_path)
    seen = shown(start(registry))
    assert (len(seen.families), seen.available_resources.mgnrega_days) == (12, 90)
    assert len(shown(start(registry, options={"families": 20})).families) == 20
    assert len(shown(start(registry, options={"level": 0})).families) == 12


@pytest.mark.parametrize("world", REGISTRY.worlds.values(), ids=REGISTRY.worlds)
def test_a_preset_of_any_world_is_played_and_moves_no_index(tmp_path, world):
    base = world.newest[-1]
    registry = loaded(tmp_path, f"format: 1\nbased_on: {base.id}\noptions: {{level: 1}}")
    assert registry.refusals == []
    assert finish(start(registry), "oracle").final_grade().total == 1
    size, grown = catalogue_size(world, "test"), registry.world_of("hamlet")
    assert catalogue_entry(grown, "test", size - 1) == catalogue_entry(world, "test", size - 1)
    assert catalogue_entry(grown, "test", size).task_id == "hamlet"


def test_it_has_a_version_for_each_of_its_bases_and_others_once_it_is_changed(tmp_path):
    registry = loaded(tmp_path)
    readers = [task.reader for task in registry.versions("hamlet")]
    assert readers == [task.reader for task in REGISTRY.versions("hard")]
    replay = ResetParams.read(as_sent(start(registry).replay()))
    assert loaded(tmp_path, HAMLET + "name: Small\n").reset(replay)
    with pytest.raises(PanchayatError, match="has no version"):
        loaded(tmp_path, HAMLET.replace("12", "13")).reset(replay)


@pytest.mark.parametrize(
    "content",
    [
        b"\xef\xbb\xbf" + HAMLET.replace("\n", "\r\n").encode(),
        HAMLET.encode("utf-16"),
        '---\n# Mine\nFormat: "1"\nBased on: HARD\n\nOptions:\n  Families: "12"\n',
    ],
    ids=["windows", "utf-16", "typed"],
)
def test_another_way_to_save_it_is_the_same_task(tmp_path, content):
    assert (
        loaded(tmp_path, content).find("hamlet").version == loaded(tmp_path).find("hamlet").version
    )


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("hard", "hrad", "line 2, at based_on: Unknown installed task 'hrad'. Nearest valid: hard"),
        ("families", "familes", "line 3, at options: Bad options. Unknown name 'familes'"),
        ("12", "2", "families: Input should be greater than or equal to 5"),
        ("format: 1", "format: 2", "reads format 1"),
        ("based_on", "base", "Unknown key 'base'. Nearest valid: based_on"),
        ("hard", "dog_license", "Unknown name 'families'"),
    ],
)
def test_a_bad_file_is_refused_with_its_place(tmp_path, old, new, cause):
    registry = loaded(tmp_path, HAMLET.replace(old, new))
    assert "hamlet" not in registry.tasks
    assert cause in registry.refusals[0]


def test_a_client_that_lacks_the_file_plays_it_with_the_right_policy(tmp_path):
    loaded(tmp_path, HAMLET.replace("hard", "audit"))
    with serving(task_dir=tmp_path) as server, panchayat.connect(server.url, "hamlet") as env:
        seen = env.reset(seed=0)
        assert seen.families[0].records.bank_account
        assert "verify" in panchayat.policy("reference")(seen)
