from app.formats.markdown import plain_paragraphs


def test_marks_go_and_words_numbers_and_addresses_stay():
    text = "# Title\n\nA **bold** [trial](https://example.org), 2 * 3\nnext\n\n- one\n\n3. three"
    table = "\n\n| Year | Rate |\n|---|---|\n| 2020 | 5% |\n| 2021 | 6% |"
    assert plain_paragraphs(text + table) == [
        "Title",
        "A bold trial (https://example.org), 2 * 3\nnext",
        "• one",
        "3. three",
        "Year · Rate",
        "2020 · 5%",
        "2021 · 6%",
    ]
