import html
import json
import re


def figures_in(response):
    """The plotly figures of a page, with a real colour in place of each of the stylesheet's."""
    assert response.status_code == 200
    found = re.findall(r'data-figure="([^"]+)"', response.text)
    return [json.loads(re.sub(r"var\(--[\w-]+\)", "#123456", html.unescape(f))) for f in found]
