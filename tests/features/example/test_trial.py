"""The example's invented trial."""

import pytest

from tests.cast import Study, text_of
from tests.web.test_analyses import finished


@pytest.mark.full
def test_every_survival_page_of_the_example_has_something_to_show(owner):
    study = Study(owner, url=owner.post("/studies/example").url)
    page = text_of(study.get("/trials/1"))
    assert "Invented hip fracture trial" in page
    assert "falling set" not in page
    run = text_of(owner.get(finished(study, study.post("/trials/1/run"))))
    for arm in ("Usual care", "Home rehabilitation"):
        assert f"Informed models: {arm}" in run
    assert "Scores against later follow-up" in run
