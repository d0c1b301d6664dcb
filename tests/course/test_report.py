"""The two reports, in a real browser."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from imbalance_lab.cli.main import main
from tests.course.lessons import PHONE
from tests.examples import orders

pytestmark = pytest.mark.full

OPTIONS = {
    "compare": ["--model", "logistic", "--drop", "score"],
    "audit": ["--score", "score", "--against", "amount"],
}


@pytest.mark.parametrize("name", OPTIONS)
def test_a_report_fits_a_phone_with_the_decision_first(page, tmp_path, name):
    table, chance = orders()
    table["city"] = "the_sales_district_around_" + table["city"]
    table.assign(score=chance).to_csv(path := tmp_path / "orders.csv", index=False)
    report = tmp_path / "report.html"
    shared = ["--target", "fraud", "--costs", "10", "amount", "--by", "city"]
    main([name, str(path), *shared, *OPTIONS[name], "--report", str(report)])
    page.set_viewport_size({"width": PHONE, "height": 800})
    page.set_content(report.read_text(encoding="utf-8"))
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE
    box = page.locator("#decision table").bounding_box()
    assert box["y"] + box["height"] < 700
    assert Axe().run(page).violations_count == 0
