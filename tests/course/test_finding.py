"""Search, the glossary's links and Common mistakes all lead to the right section."""

import re

import pytest
from playwright.sync_api import expect

from tests.course.lessons import DESKTOP, LESSONS, PHONE

pytestmark = pytest.mark.full


def search(visit, query, width=DESKTOP):
    page = visit("book/index.html", width)
    page.locator("button.search-button__button:visible").first.click()
    page.locator("input[name=q]:visible").fill(query)
    page.keyboard.press("Enter")
    expect(page.locator("#search-status")).not_to_be_empty()
    return page


@pytest.mark.parametrize("width", [PHONE, DESKTOP])
def test_search_lands_on_a_section(visit, width):
    page = search(visit, "Tomek link", width)
    page.locator("#search-results a").first.click()
    expect(page.locator("h2", has_text="Tomek links").first).to_be_in_viewport()


@pytest.mark.parametrize("query", ["threshold", "overfitting", "class_weight", "SMOTE"])
def test_lessons_come_first_with_plain_excerpts(visit, query):
    results = search(visit, query).locator("#search-results")
    first = results.locator("a").first
    expect(first).to_have_attribute("href", re.compile(r"book/\d\d-.+#.+"))
    assert not re.search(r"\*\*|\\frac|<details|]\(", results.inner_text())


@pytest.mark.parametrize(
    ("query", "term"),
    [
        ("過採樣", "Oversampling"),
        ("欠采样", "Random undersampling"),
        ("拔靴法", "Bootstrap"),
        ("数据泄漏", "Leak"),
        ("阈值", "Bayes threshold"),
    ],
)
def test_search_finds_chinese_terms(visit, query, term):
    page = search(visit, query)
    page.locator("#search-results a", has_text=re.compile(f"^{term}")).first.click()
    expect(page.locator("dt:target")).to_contain_text(term)


def test_the_section_that_defines_a_term_comes_first(visit):
    results = search(visit, "overfitting").locator("#search-results")
    expect(results.locator("h2").first).to_be_visible()
    expect(results.locator("a").first).to_have_text("When do copies improve a ranking?")


def test_search_finds_a_symptom(visit):
    page = search(visit, "precision much higher in testing")
    expect(page.locator("a[href*='mistakes.html#precision-is-much']")).to_be_visible()


def test_a_query_stays_text(visit):
    page = search(visit, "<img src=zzqx onerror=zzqx()>")
    expect(page.locator(".bd-search-container img")).to_have_count(0)


def test_common_mistakes_links_to_sections(visit):
    links = visit("book/mistakes.html").locator("article p a")
    addresses = links.evaluate_all("all => all.map(a => a.hash)")
    assert len(addresses) > 50
    assert all(addresses)


@pytest.mark.parametrize("name", LESSONS)
def test_each_term_is_linked_once_to_its_entry(visit, name):
    entries = visit("book/glossary.html").locator("article dt")
    anchors = entries.evaluate_all("all => all.map(term => '#' + term.id)")
    links = visit(f"book/{name}.html").locator("article a.term")
    used = links.evaluate_all("all => all.map(a => a.hash)")
    assert len(used) == len(set(used)) > 5
    assert set(used) <= set(anchors)


def test_the_link_is_on_the_first_use(visit):
    page = visit("book/09-threshold-tuning.html")
    first = page.locator("article p", has_text="threshold").first
    first.locator("a.term", has_text="threshold").click()
    expect(page.locator("dt:target")).to_have_text("Threshold")
