import csv
import re
import shlex
import sys
import zipfile
from datetime import date
from pathlib import Path

import openpyxl
import pytest
from typer.testing import CliRunner

from panchayat._commands.allocate.headings import may_mean, plainly_means
from panchayat._commands.cli import app
from tests.playing import start
from tests.serving import ROOT, run_python

SAMPLE = ROOT / "examples" / "made_up_register.csv"
TEXT = SAMPLE.read_text(encoding="utf-8")
ROWS = list(csv.reader(TEXT.splitlines()))
BUDGETS = ["--days", "120", "--houses", "2", "--rations", "3", "--as-of", "2026-12-31"]
EARLIER_PLAN = "id,name,need_score,mgnrega_days,pm_awas,ration_upgrade,reason,review"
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
    assert ",".join(heading) == f"{EARLIER_PLAN},proposed_card,verify,as_of"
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
        lambda: saved(joined([[str(n or ""), *row, ""] for n, row in enumerate(ROWS)], ";")),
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
    register = saved("ID,Card No.,ఆదాయం,Mouths,Caste\n1,wap-7,4000,4,x\n")
    assert "lacks the required columns monthly_income, dependents" in allocate(register).stderr
    renames = ["card no=id", "ఆదాయం=monthly_income", "Mouths=Dependents"]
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
        (
            "Title\n" + HEADINGS + "a,900,1\n\nb,lots,1",
            [],
            "Row 5, column 'monthly_income': 'lots'",
        ),
        (HEADINGS + "a,900,1\nA,900,1", [], "Row 3, column 'id': 'A' is also the id in row 2"),
        (HEADINGS + "a,900,1\n,900,1", [], "Row 3, column 'id': a value is required"),
        (HEADINGS + "a,1,20,000,4", [], "Row 2 does not have one cell for each heading"),
        (HEADINGS + 'a,900,1\n"b,1,1\nc,1,1', [], "Row 3 has a quotation mark"),
        ("ID," + HEADINGS + "1,a,900,1", [], "column id twice"),
        (HEADINGS, [], "no families"),
        ("", [], "no rows"),
        ("a," * 20_000, [], "Row 1 has over 16384 cells"),
        (TEXT.encode("utf-16"), [], "Save it as CSV UTF-8"),
        (TEXT, ["--column", "nmae=name"], "Unknown heading 'nmae'. Nearest valid: name"),
        (TEXT, ["--column", "name=Head"], "Ours goes after the ="),
        (TEXT, ["--column", "name"], "should be THEIRS=OURS"),
        (TEXT, ["--out", "register.csv"], "the register itself"),
        (TEXT, ["--out", "plan.pdf"], "end in .csv, .xlsx or .html"),
        (TEXT, ["--out", "register.csv", "--force"], "the register itself"),
        (TEXT, ["--as-of", "2024-08-08"], "The rule book begins on 2024-08-09"),
        (TEXT, ["--cards", "pink"], "Bad --cards 'pink'"),
        (
            HEADINGS + "a,900,1",
            ["--cards", "none,pink,white"],
            "which one of none, APL, PHH and AAY",
        ),
        (HEADINGS + "a,900,1", ["--cards", "none,APL=BPL,AAY"], "which one of none, APL, PHH"),
        (HEADINGS + "a,900,1", ["--cards", "none,AAY"], "needs a priority card"),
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


def column(run, name):
    assert run.exit_code == 0, run.stderr
    return [row[name] for row in csv.DictReader(run.stdout.splitlines())]


def offered(run, flag):
    """The flags in a refusal, as a shell would split them."""
    assert (run.exit_code, run.stdout) == (1, "")
    return [
        shlex.split(line) for line in re.findall(rf"""{flag} (?:".+?"|'.+?'|\S+)""", run.stderr)
    ]


def test_colours_are_refused_with_the_lines_to_copy():
    register = saved(f"current_ration_card,{HEADINGS}pink,a,1000,4\nwhite,b,2000,4\n")
    telangana, generated = offered(allocate(register), "--cards")
    assert column(allocate(register, *telangana), "proposed_card") == ["white", ""]
    assert column(allocate(register, *generated), "proposed_card") == ["", "yellow"]
    by_place = allocate(register, "--cards", "none,white,yellow,pink")
    assert column(by_place, "proposed_card") == ["", "yellow"]
    assert "Cards: pink is Antyodaya, white is APL." in by_place.stderr
    assert column(allocate(register, "--rations", "0"), "mgnrega_days") == ["26", "26"]


def test_the_date_picks_the_cap_and_the_plan_states_it():
    register = saved(f"past_mgnrega_days_this_year,{HEADINGS}100,a,1000,4\n")
    for day, days in [("2026-06-30", "0"), ("2026-07-01", "25")]:
        run = allocate(register, "--as-of", day)
        assert (column(run, "mgnrega_days"), column(run, "as_of")) == ([days], [day])
    assert column(allocate(register, "--annual-day-cap", "110"), "mgnrega_days") == ["10"]
    undated = CliRunner().invoke(app, ["allocate", register, "--days", "1"])
    assert abs(date.fromisoformat(*column(undated, "as_of")) - date.today()).days <= 1


def test_headings_as_an_office_writes_them_give_the_same_plan():
    headings = (
        "Household ID,Name of the Head of Family,Land (acres),Monthly Income (Rs.),No. of Members,"
        "Any sick member?,Widow-headed (Y/N),Elderly headed,Type of Ration Card,Own house,"
        "Days worked this year,Outstanding loan (₹)"
    )
    run = allocate(saved(TEXT.replace(",".join(ROWS[0]), headings)))
    assert run.stdout == allocate(SAMPLE).stdout
    assert "'Land (acres)' as land_acres" in run.stderr


@pytest.mark.parametrize(
    ("name", "headings"),
    [
        ("monthly_income", ["Income per month", "Income p.m.", "familyIncomeMonthly", "मासिक आय"]),
        ("annual_family_income", ["Annual Income", "Income (Rs/year)", "వార్షిక ఆదాయం"]),
        ("land_acres", ["Extent (Ac.)", "Total land owned in acres", "భూమి (ఎకరాలు)"]),
        ("irrigated_acres", ["Wet land (acres)", "Wetland acres"]),
        ("dry_acres", ["Un-irrigated land (acres)", "Non irrigated acres"]),
        ("dependents", ["Family size", "no_of_members", "కుటుంబ సభ్యుల సంఖ్య"]),
        ("name", ["Name / పేరు"]),
    ],
)
def test_a_heading_that_plainly_means_one_of_ours_is_read(name, headings):
    assert list(map(plainly_means, headings)) == [name] * len(headings)


@pytest.mark.parametrize(
    ("name", "headings"),
    [
        ("monthly_income", ["Income", "Monthly income per member", "Salary", "monthly_incme"]),
        ("land_acres", ["Land", "Landless", "Land (ha)", "Guntas", "land_acers", "భూమి"]),
        ("has_house", ["No house", "Houseless", "Pucca house", "has_hous"]),
        ("dependents", ["No. of dependents", "Earning members"]),
        ("is_widow_headed", ["Widow"]),
        ("past_mgnrega_days_this_year", ["Days worked last year", "NREGA", "Persondays"]),
        ("owns_3_or_4_wheeler", ["Tractor"]),
        ("family_pays_income_tax", ["Income tax"]),
    ],
)
def test_a_heading_that_may_mean_one_is_asked_about(name, headings):
    for heading in headings:
        assert (plainly_means(heading), name in may_mean(heading, ())) == (None, True), heading


def test_other_headings_stop_nothing():
    others = "S.No,House No,Ration Card No,Job Card,Aadhaar Card,Caste,Ward,Remarks,#,Age,క్రమ సంఖ్య,"
    run = allocate(saved(f"{others}Gotra,Spare,{HEADINGS}{'1,' * 11}Kashyap,,a,4000,4"))
    assert "Columns not used: 'S.No', 'House No'" in run.stderr


@pytest.mark.parametrize(
    ("heading", "cell"),
    [
        *((h, "ఉన్నది") for h in ["Taxpayer", "ట్రాక్టర్", "आयकर दाता", "विधवा", "వితంతువు"]),
        *((h, "two") for h in ["పొలం", "పని దినాలు", "रकबा", "Farm size", "IT Assessee"]),
        ("Other income", "Rs. 9000"),
        ("Village shop", "Y"),
        ("Total", "9"),
        ("டிராக்டர்", "✓"),
        ("Occupation", "Government employee"),
    ],
)
def test_a_column_that_may_show_exclusion_stops_the_run_until_it_is_ignored(heading, cell):
    register = saved(f"{heading},{HEADINGS},a,3000,5\n{cell},b,3000,5")
    left_out = offered(allocate(register), "--column")[-1]
    assert left_out == ["--column", f"{heading}=ignore"]
    assert column(allocate(register, *left_out), "id") == ["a", "b"]


MERGED = [["id", "acres", "", "monthly_income", "dependents"], ["a", "0", "7.5", "3000", "5"]]


@pytest.mark.parametrize(
    ("save", "cause"),
    [
        (lambda: saved(joined(MERGED, ",")), "'7.5' in column 3"),
        (lambda: workbook(Ward=MERGED), "'7.5' in column 3"),
        (lambda: workbook(Ward=[ROWS[0], [*ROWS[1], "", "yes"]]), "'yes' in column 14"),
    ],
)
def test_facts_under_no_heading_stop_the_run(save, cause):
    run = allocate(save())
    assert (run.exit_code, run.stdout) == (1, "")
    assert f"Row 2 has {cause}, which has no heading" in run.stderr


@pytest.mark.parametrize("heading", ["सरकारी नौकरी", "ప్రభుత్వ ఉద్యోగం"])
def test_a_government_job_is_read_in_hindi_and_telugu(heading):
    register = saved(f"{heading},has_house,{HEADINGS}yes,no,a,3000,5\nno,no,b,3000,5")
    assert column(allocate(register), "pm_awas") == ["no", "yes"]


FAMILIES = "S.No,id,name,monthly_income,dependents\n1,1,Totaram,4000,4\n2,2,कुल बहादुर,4000,4\n"


@pytest.mark.parametrize(
    "row",
    [
        "3,3,Total,8000,8",
        "3,3,Ward 3 total:,900,2\n4,4,Uma,900,2",
        "3,Total (2 families),Ward 3,8000,8",
        "Grand Total,3,Ward 3,8000,8",
        "3,3,कुल योग,8000,8",
        "3,3,మొత్తం,8000,8",
        "3,3,,8000,8",
    ],
)
def test_a_row_of_totals_stops_the_run(row):
    run = allocate(saved(FAMILIES + row))
    assert (run.exit_code, run.stdout) == (1, "")
    assert "totals" in run.stderr


def test_a_family_is_not_taken_for_totals():
    assert column(allocate(saved(FAMILIES + "3,3,Uma,8000,8")), "id") == ["1", "2", "3"]


def test_the_villages_register_still_takes_the_name_total():
    family = {"id": "3", "name": "Total", "monthly_income": 8000, "dependents": 8}
    assert "Total" in start("easy", options={"register": [family]}).text(whole=True)


def test_the_line_offered_for_a_doubtful_heading_works():
    register = saved(f"Land $USER,{HEADINGS}7.5,a,3000,5")
    read, left_out = offered(allocate(register), "--column")
    assert "'Land $USER=land_acres'" in allocate(register).stderr
    assert "7.5 acres" in allocate(register, *read).stdout
    assert "lacks land_acres" in allocate(register, *left_out).stderr


def test_an_annual_income_is_never_taken_for_a_monthly_one():
    monthly = allocate(saved(f"{HEADINGS}a,4000,4")).stdout
    register = saved("id,Annual Income,dependents\na,48000,4")
    assert allocate(register).stdout == monthly
    wrong = allocate(register, "--column", "Annual Income=monthly_income")
    assert offered(wrong, "Give --column")[0][-1] == "Annual Income=annual_family_income"
    register = saved("id,Income,dependents\na,48000,4")
    assert allocate(register, *offered(allocate(register), "--column")[2]).stdout == monthly


@pytest.mark.parametrize(
    ("heading", "name"),
    [
        ("Land (hectares)", "land_acres"),
        ("Debt in lakhs", "debt_amount"),
        ("Guntas", "dry_acres"),
        ("Wet land (Ac.Gts)", "irrigated_acres"),
        ("Land (kanal)", "land_acres"),
        ("Annual Income (Rs. in Lks)", "annual_family_income"),
        ("Monthly income per head", "monthly_income"),
        ("income_per_person", "monthly_income"),
        ("Income (Rs/member)", "monthly_income"),
        ("Half-yearly income", "annual_family_income"),
        ("Houseless", "has_house"),
        ("Landless", "land_acres"),
    ],
)
def test_another_unit_or_the_opposite_meaning_is_never_read(heading, name):
    others = "id,dependents\n2,a,5" if "income" in name else f"{HEADINGS}2,a,3000,5"
    register = saved(f"{heading},{others}")
    flags = [flag for _, flag in offered(allocate(register), "--column") if heading in flag]
    assert flags == [f"{heading}=ignore"]
    assert "another unit" in allocate(register, "--column", f"{heading}={name}").stderr


@pytest.mark.parametrize("out", ["plan.csv", "plan.xlsx", "plan.html"])
def test_a_plan_replaces_a_plan_and_anything_else_only_by_force(out):
    theirs = Path(workbook(Proposal=ROWS)).read_bytes() if "xlsx" in out else TEXT.encode()
    saved(theirs, out)
    assert "--force" in allocate(SAMPLE, "--out", out).stderr
    assert Path(out).read_bytes() == theirs
    assert allocate(SAMPLE, "--out", out, "--force").exit_code == 0
    forced = Path(out).read_bytes()
    assert allocate(SAMPLE, "--out", out, "--days", "7").exit_code == 0
    assert Path(out).read_bytes() not in (theirs, forced)


def test_an_earlier_releases_plan_is_replaced_unless_a_column_was_added():
    assert allocate(SAMPLE, "--out", saved(f"{EARLIER_PLAN}\n", "plan.csv")).exit_code == 0
    assert allocate(SAMPLE, "--out", saved(f"{EARLIER_PLAN},visited\n", "plan.csv")).exit_code == 1


@pytest.mark.parametrize("out", ["plan.csv", "plan.xlsx"])
def test_a_failed_write_leaves_the_earlier_plan(tmp_path, out):
    allocate(SAMPLE, "--out", out)
    earlier = Path(out).read_bytes()
    line = shlex.join([sys.executable, "-Bm", "panchayat", "allocate", str(SAMPLE), *BUDGETS])
    run = run_python("-c", f"ulimit -f 1; {line} --out {out}", python="bash", cwd=tmp_path)
    assert run.stderr == f"Error: Can't write {out}: File too large.\n"
    assert [(p.name, p.read_bytes()) for p in tmp_path.iterdir()] == [(out, earlier)]


@pytest.mark.parametrize("form", ["{}", "({})", "-{}", "{}."])
def test_a_row_of_column_numbers_is_no_family(form):
    rows = [ROWS[0], [form.format(n + 1) for n in range(len(ROWS[0]))], *ROWS[1:]]
    for register in (saved(joined(rows, ";")), workbook(Ward=rows)):
        assert allocate(register).stdout == allocate(SAMPLE).stdout


@pytest.mark.parametrize(
    "heading", ["Annual Income", "Debt", "KCC limit", "max_member_monthly_income"]
)
@pytest.mark.parametrize("cell", ["8.5", "0.4", "Rs. 48"])
def test_a_sum_in_lakhs_or_thousands_stops_the_run(heading, cell):
    run = allocate(saved(f"{heading},{HEADINGS}0.00,a,0,4\n{cell},b,{cell},4"))
    assert (run.exit_code, run.stdout) == (1, "")
    for label in (heading, "monthly_income"):
        assert f"Row 3, column '{label}': '{cell}' is under Rs" in run.stderr
    assert "Row 2" not in run.stderr


@pytest.mark.parametrize(
    ("heading", "cell", "ours"),
    [
        ("House condition", "Dilapidated", "house_type"),
        ("House", "Kutcha", "house_type"),
        ("Structure", "Pakka", "house_type"),
        ("Roof type", "RCC", "house_type"),
        ("Land type", "Irrigated", "irrigated_acres or dry_acres"),
        ("Occupation", "Constable", "family_govt_job"),
        ("Work", "Govt teacher", "family_govt_job"),
        ("Remarks", "Govt employee", "family_govt_job"),
        ("Marital status", "Widow", "is_widow_headed"),
    ],
)
@pytest.mark.parametrize("house", ["Own house,Ward", "Own house,House type"])
def test_words_that_may_decide_stop_the_run_and_say_where_they_go(heading, cell, ours, house):
    register = saved(f"{heading},{house},acres,{HEADINGS}{cell},no,none,4,a,3000,5")
    run = allocate(register)
    assert ours in run.stderr
    assert column(allocate(register, *offered(run, "--column")[-1]), "id") == ["a"]


def test_a_kutcha_house_beside_a_yes_is_read_by_the_offered_line():
    register = saved(f"House,Own house,{HEADINGS}Kutcha,yes,a,3000,5")
    read = offered(allocate(register), "--column")[0]
    assert column(allocate(register, *read), "pm_awas") == ["yes"]


@pytest.mark.parametrize(
    ("sheet", "cell"),
    [("Proposal", "L2"), ("Proposal", "A20"), ("Summary", "B2"), ("Summary", "A20")],
)
def test_a_workbook_with_a_note_outside_the_table_is_kept(sheet, cell):
    allocate(SAMPLE, "--out", "plan.xlsx")
    book = openpyxl.load_workbook("plan.xlsx")
    book[sheet][cell] = "Visited"
    book.save("plan.xlsx")
    assert "--force" in allocate(SAMPLE, "--out", "plan.xlsx").stderr
    assert openpyxl.load_workbook("plan.xlsx")[sheet][cell].value == "Visited"


@pytest.mark.parametrize("note", [",Visited", "\nVisited"])
def test_a_csv_with_a_note_outside_the_table_is_kept(note):
    noted = allocate(SAMPLE).stdout.rstrip() + note
    assert "--force" in allocate(SAMPLE, "--out", saved(noted, "plan.csv")).stderr
    assert Path("plan.csv").read_text("utf-8") == noted
