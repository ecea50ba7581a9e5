import csv
import re
import sys
import zipfile

import openpyxl
import pytest
from typer.testing import CliRunner

from panchayat._commands.cli import app
from tests.serving import ROOT, run_python

SAMPLE = ROOT / "examples" / "made_up_register.csv"
TEXT = SAMPLE.read_text(encoding="utf-8")
ROWS = list(csv.reader(TEXT.splitlines()))
BUDGETS = ["--days", "120", "--houses", "2", "--rations", "3"]
HEADINGS = "id,monthly_income,dependents\n"


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def allocate(register, *flags):
    return CliRunner().invoke(app, ["allocate", str(register), *BUDGETS, *flags])


def saved(content, name="register.csv"):
    with open(name, "wb") as file:
        file.write(content.encode() if isinstance(content, str) else content)
    return name


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append([float(c) if re.fullmatch(r"[\d.]+", c) else c or None for c in row])
    book.save("register.xlsx")
    return "register.xlsx"


def joined(rows, separator):
    return "\n".join(separator.join(row) for row in rows)


def test_the_sample_gets_a_plan_in_any_locale(tmp_path):
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": 0, "PYTHONCOERCECLOCALE": 0}
    run = run_python("-m", "panchayat", "allocate", SAMPLE, *BUDGETS, cwd=tmp_path, **ascii_only)
    heading, first, *rest = csv.reader(run.stdout.splitlines())
    assert (
        ",".join(heading) == "id,name,need_score,mgnrega_days,pm_awas,ration_upgrade,reason,review"
    )
    assert first[:6] == ["demo-1", "కొమ్ము ఎల్లమ్మ", "0.81", "26", "yes", "yes"]
    assert len(rest) == 11
    assert "This is a proposal" in run.stderr


@pytest.mark.parametrize(
    "save",
    [
        lambda: saved("\ufeff" + TEXT.replace("\n", "\r\n")),
        lambda: saved(TEXT.replace("\n", "\r"), "REGISTER.CSV"),
        lambda: saved("sep=;\n" + joined(ROWS, ";")),
        lambda: saved(joined([row[::-1] for row in ROWS], "\t")),
        lambda: saved(f'"Ward 3, 2026",\n\n{TEXT},,,\n  \n'),
        lambda: saved(joined([[h.upper().replace("_", " ") for h in ROWS[0]], *ROWS[:0:-1]], "|")),
        lambda: workbook(Notes=[["Made up"]], Ward=[["Title"], [], *(["", *r] for r in ROWS)]),
    ],
)
def test_a_register_saved_another_way_gives_the_same_plan(save):
    run = allocate(save())
    assert (run.exit_code, run.stdout) == (0, allocate(SAMPLE).stdout)


def test_a_workbook_that_understates_its_size_loses_no_family():
    with zipfile.ZipFile(workbook(Ward=ROWS)) as book, zipfile.ZipFile("cut.xlsx", "w") as cut:
        assert b"A1:L13" in book.read("xl/worksheets/sheet1.xml")
        for part in book.namelist():
            cut.writestr(part, book.read(part).replace(b"A1:L13", b"A1:L3"))
    assert allocate("cut.xlsx").stdout == allocate(SAMPLE).stdout


def test_other_headings_are_read_when_named():
    register = saved("ID,Card No.,ఆదాయం,Members,Caste\n1,wap-7,4000,4,x\n")
    assert "lacks the required columns monthly_income, dependents" in allocate(register).stderr
    renames = ["card no=id", "ఆదాయం=monthly_income", "Members=Dependents"]
    run = allocate(register, *(f"--column={rename}" for rename in renames))
    assert run.stdout.splitlines()[1].startswith("wap-7,,0.4,26,no,no,")
    assert "Columns not used: 'ID', 'Caste'" in run.stderr
    assert "lacks has_house, so no house can be given" in run.stderr


def test_of_two_sheets_with_families_the_user_chooses():
    register = workbook(One=ROWS[:3], Two=ROWS)
    assert "'One', 'Two'. Give --sheet" in allocate(register).stderr
    run = allocate(register, "--sheet", "two")
    assert run.stdout == allocate(SAMPLE).stdout
    assert "Sheets not used: 'One'" in run.stderr


@pytest.mark.parametrize(
    ("content", "flags", "cause"),
    [
        ("Title\n" + HEADINGS + "a,1,1\n\nb,lots,1", [], "Row 5, column 'monthly_income': 'lots'"),
        (HEADINGS + "a,1,1\nA,1,1", [], "Row 3, column 'id': 'A' is also the id in row 2"),
        (HEADINGS + "a,1,1\n,1,1", [], "Row 3, column 'id': a value is required"),
        (HEADINGS + "a,1,20,000,4", [], "Row 2 does not have one cell for each heading"),
        (HEADINGS + 'a,1,1\n"b,1,1\nc,1,1', [], "Row 3 has a quotation mark"),
        ("ID," + HEADINGS + "1,a,1,1", [], "column id twice"),
        (HEADINGS, [], "no families"),
        ("", [], "no rows"),
        (TEXT.encode("utf-16"), [], "Save it as CSV UTF-8"),
        (TEXT, ["--column", "nmae=name"], "Unknown heading 'nmae'. Nearest valid: name"),
        (TEXT, ["--column", "name=Head"], "Ours goes after the ="),
        (TEXT, ["--column", "name"], "should be THEIRS=OURS"),
        (TEXT, ["--out", "register.csv"], "the register itself"),
        (TEXT, ["--out", "plan.pdf"], "end in .csv or .xlsx"),
        (TEXT, ["--out", "nowhere/plan.csv"], "Can't write"),
        (TEXT, ["--days=0", "--houses=0", "--rations=0"], "Give a budget"),
    ],
    ids=lambda value: str(value)[-25:],
)
def test_a_refusal_names_the_cause_and_gives_no_plan(content, flags, cause):
    run = allocate(saved(content), *flags)
    assert (run.exit_code, run.stdout) == (1, "")
    assert cause in run.stderr


def test_a_workbook_that_cannot_be_read_is_refused_in_words(monkeypatch):
    assert "not an xlsx workbook" in allocate(saved(TEXT, "text.xlsx")).stderr
    with zipfile.ZipFile("huge.xlsx", "w", zipfile.ZIP_DEFLATED) as huge:
        huge.writestr("xl/sharedStrings.xml", bytes(51 * 2**20))
    assert "over 50 MB" in allocate("huge.xlsx").stderr
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    assert "village-welfare-allocator[xlsx]" in allocate("text.xlsx").stderr
    assert allocate(SAMPLE).exit_code == 0


@pytest.mark.parametrize("name", ["=1+1", "+91 Uma", "-2+3", "@SUM(A1)", "\t=1+1"])
def test_a_name_like_a_formula_stays_text(name):
    register = saved(f"name,{HEADINGS}{name},=A1,4000,4\n")
    assert allocate(register).stdout.splitlines()[1].startswith(f"'=A1,'{name.strip()},")
    allocate(register, "--out", "plan.xlsx")
    cells = openpyxl.load_workbook("plan.xlsx")["Proposal"][2][:3]
    assert [(c.value, c.data_type) for c in cells] == [
        ("=A1", "s"),
        (name.strip(), "s"),
        (0.4, "n"),
    ]


def test_colours_come_with_a_warning_and_cards_gives_another_order():
    register = saved(f"current_ration_card,{HEADINGS}pink,a,1000,4\nwhite,b,2000,4\n")
    usual, own = allocate(register), allocate(register, "--cards", "none, pink, white")
    assert [row[5] for row in csv.reader(usual.stdout.splitlines()[1:])] == ["no", "yes"]
    assert "a pink card marks the better-off" in usual.stderr
    assert [row[5] for row in csv.reader(own.stdout.splitlines()[1:])] == ["yes", "no"]
    assert "Cards, from lowest to highest: none, pink, white." in own.stderr
    assert "Bad --cards 'pink'" in allocate(register, "--cards", "pink").stderr


def test_real_cards_need_no_flag():
    real = TEXT.replace("white", "FSC").replace("yellow", "BPL").replace("pink", "AAY")
    run = allocate(saved(real))
    assert "its card, AAY, is the highest" in run.stdout
    assert "Warning" not in run.stderr
