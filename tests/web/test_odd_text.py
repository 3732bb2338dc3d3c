"""PostgreSQL cannot store the character NUL, and SQLite can. Neither may end in a fault."""

import pytest

from tests.cast import Study, text_of


def test_a_nul_typed_into_a_form_is_dropped(owner):
    assert "Invented study" in Study(owner, "Invented\0 study").get("/questions").text


@pytest.mark.parametrize("row", ["A\0B,q,1,2,3,", "A,q\0r,1,2,3,", "A,q,1,2,3,Be\0cause"])
def test_a_nul_in_a_file_is_read_or_refused(owner, row):
    rows = ["expert,question,q5,q50,q95,rationale", *(f"E{n},s,1,2,3," for n in range(50)), row]
    files = [("files", ("answers.csv", "\n".join(rows).encode()))]
    response = owner.post("/import", data={"confirm": "yes", "title": "Odd"}, files=files)
    assert response.status_code < 500, text_of(response)
