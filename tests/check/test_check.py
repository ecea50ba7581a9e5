"""Each check can fail. tests/test_contract.py shows that our own tasks pass them all."""

from functools import partial

import pytest
from typer.testing import CliRunner

from environment.task_files.folder import add_folder
from panchayat._commands.check import command
from panchayat._commands.check.rules import CHECKS
from panchayat._commands.check.subject import Subject
from panchayat._commands.cli import app
from tests.check.worlds import BROKEN, registry_of
from tests.serving import ROOT, run_python

OFFICE = (ROOT / "environment/worlds/permits/offices/dog_license.yaml").read_text()
# The permit is on the first counter, so that wandering at random does as well as any plan.
GIVEAWAY = """
format: 1
goal: Get a permit.
permit: permit
budget: 20
start: desk
departments:
  desk:
    clerk: Take one.
    actions:
      take_permit: {gives: permit}
"""


def subject(fault=None):
    return Subject("drawer", partial(registry_of, fault))


@pytest.mark.parametrize("check", CHECKS)
def test_the_sound_world_passes(check):
    CHECKS[check](subject())


@pytest.mark.parametrize("fault", BROKEN)
def test_a_broken_world_is_caught_for_the_right_reason(fault):
    check, complaint, _ = BROKEN[fault]
    assert complaint in (subject(fault).breach_of(CHECKS[check]) or "it passed")


def test_every_check_has_a_broken_world():
    assert {check for check, _, _ in BROKEN.values()} == set(CHECKS)


def test_the_command_names_the_rule_and_the_place_and_exits_with_1(monkeypatch):
    monkeypatch.setattr(command, "registry", partial(registry_of, "the answer in the state"))
    done = CliRunner().invoke(app, ["check"])
    assert done.exit_code == 1
    assert done.output.splitlines() == [
        f"drawer: {len(CHECKS) - 1} of {len(CHECKS)} checks pass",
        "  Rule 5 (no leak), no_solution_leakage: A hidden fact changes what random is shown "
        "(seed 0, step 0).",
    ]


def check_folder(folder, *flags, **files):
    for name, text in files.items():
        (folder / f"{name}.yaml").write_text(text)
    return run_python("-m", "panchayat", "check", *flags, cwd=folder, PANCHAYAT_TASK_DIR=folder)


def test_a_users_sound_task_passes(tmp_path):
    done = check_folder(tmp_path, "--task", "mine", mine=OFFICE)
    assert (done.returncode, done.stdout) == (
        0,
        f"mine: {len(CHECKS)} of {len(CHECKS)} checks pass\n",
    )


def test_a_users_task_that_needs_no_skill_fails(tmp_path):
    done = check_folder(tmp_path, "--task", "giveaway", giveaway=GIVEAWAY)
    assert done.returncode == 1
    assert "floor_gap" in done.stdout, done.stderr
    assert "adversarial_floor" in done.stdout


def drawer_and_folder(folder):
    registry = registry_of(None)
    add_folder(registry, folder)
    return registry


def test_a_file_that_does_not_load_is_no_pass(tmp_path, monkeypatch):
    (tmp_path / "torn.yaml").write_text("goal: [")
    monkeypatch.setattr(command, "registry", partial(drawer_and_folder, tmp_path))
    done = CliRunner().invoke(app, ["check"])
    assert done.exit_code == 1
    assert "Not every world and task file" in done.output


def test_an_unknown_task_is_named_before_any_is_checked():
    done = CliRunner().invoke(app, ["check", "--task", "easy", "hrad"])
    assert done.exit_code == 1
    assert done.output.startswith("Error: Unknown task 'hrad'. Nearest valid: hard")
