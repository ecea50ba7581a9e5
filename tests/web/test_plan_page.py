"""The page that `panchayat allocate --out plan.html` writes."""

from typer.testing import CliRunner

from panchayat._commands.cli import app

NAMES = ["<img src=x onerror=alert(1)>", "కొమ్ము ఎల్లమ్మ", "حسینہ بی", "{{ 7*7 }} &amp;"]
REGISTER = """id,name,monthly_income,dependents,land_acres,has_house
<b>,{},2000,4,3,no
h2,{},1000,4,0,no
h3,{},3000,4,3,no
h4,{},90000,4,12,no
""".format(*NAMES)


def test_each_list_is_in_order_and_names_stay_text(new_tab, tmp_path):
    register, page = tmp_path / "register.csv", tmp_path / "plan.html"
    register.write_text(REGISTER, "utf-8")
    flags = ["--houses", "2", "--as-of", "2026-07-01", "--out", str(page)]
    assert CliRunner().invoke(app, ["allocate", str(register), *flags]).exit_code == 0
    tab = new_tab(page.as_uri())

    assert tab.locator(".totals td").all_inner_texts() == ["2", "2", "0", "2", "2", "1", "1"]
    # Two houses, the waiting list, the excluded, and the one to review.
    names = tab.locator("bdi:not(.id)").all_inner_texts()
    assert names == [NAMES[place] for place in (1, 0, 2, 3, 3)]
    assert tab.locator("img, bdi *").count() == 0
    assert "Verify that irrigated land" in tab.locator("tr", has_text="<b>").inner_text()
    assert "no member earns over Rs 15,000" in tab.locator("h4").inner_text()
    assert "Rules as of 2026-07-01" in tab.inner_text("body")
