import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from dtpn_tf import write_report
from tests.evaluation.helpers import events, found, truth
from tests.helpers import number_on, numbered_frames, write_video

ODD_NAME = "a #1 & 100% é"


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    for name in (ODD_NAME, "b"):
        write_video(folder / "videos" / f"{name}.mp4", numbered_frames(100))
    labels = truth(**{ODD_NAME: [(1, 3, "walk"), (6, 8, "sit")], "b": []})
    results = events(
        **{ODD_NAME: [(1, 3, "walk", 0.9), (6, 8, "sit", 0.6)], "b": [(4, 5, "sit", 1)]}
    )
    results[ODD_NAME] += found(v=[(4, 5, "walk", 0.2)])["v"]
    return write_report(results, folder / "out", annotations=labels, videos=folder / "videos").page


def settled_time(page):
    page.wait_for_function("player.readyState >= 2 && !player.seeking")
    return page.evaluate("player.currentTime")


def test_a_click_seeks_to_the_right_frame(visit, report):
    page = visit(report)
    page.locator("#found .segment", has_text="sit").click()
    assert settled_time(page) == 6

    width = page.locator("#ruler").bounding_box()["width"]
    page.click("#ruler", position={"x": 0.355 * width, "y": 10})
    assert settled_time(page) == pytest.approx(3.55, abs=0.02)
    page.evaluate("player.controls = false")
    shot = cv2.imdecode(np.frombuffer(page.locator("#player").screenshot(), np.uint8), 1)
    assert number_on(shot[150:170]) == 35


def test_the_slider_and_the_classes_filter(visit, report):
    page = visit(report)
    shown = page.locator("#found .segment")
    expect(shown).to_have_count(2)
    for threshold, count in [("0.2", 3), ("0.21", 2), ("0.7", 1)]:
        page.fill("#threshold", threshold)
        expect(shown).to_have_count(count)
    page.click("#reset")
    page.get_by_label("walk").first.uncheck()
    expect(shown).to_have_text(["sit 0.60"])
    expect(page.locator("#truth .segment")).to_have_text(["sit"])


def test_an_error_links_into_its_video(visit, report):
    page = visit(report)
    page.click("#surest a")
    expect(page.locator("#name")).to_have_text("b")
    assert settled_time(page) == 4
    page.click("#videos a:first-child")
    expect(page.locator("#name")).to_have_text(ODD_NAME)


def test_names_stay_text(visit, tmp_path):
    name, label = '"><img src=x onerror=alert(1)>', "</script><script>alert(2)</script><!--{{ 1 }}"
    labels, results = truth(**{name: [(0, 1, label)]}), events(**{name: [(2, 3, label, 1)]})
    page = visit(write_report(results, tmp_path, annotations=labels).page)
    assert page.text_content("#name") == name
    assert page.text_content("#truth .segment") == page.text_content("#curves figcaption") == label
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 2)


def test_only_a_part_of_many_videos_is_drawn(visit, tmp_path):
    results = events(**{f"v{i:04}": [(i, i + 1, "a", 1)] for i in range(5000)})
    page = visit(write_report(results, tmp_path).page)
    assert page.locator("*").count() < 1000
    page.fill("#search", "V4999")
    page.click("#videos a")
    expect(page.locator("#tallies tbody td")).to_have_text(["a", "1", "1.00", "1.00", "4999.00"])
