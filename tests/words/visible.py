"""What a page shows on a wide screen before anything is unfolded."""

import re

import lxml.html

MOST_WORDS = 400
_FOLDED = "//details[not(@open)]/*[not(self::summary)]"
_UNSEEN = " | ".join(
    [
        _FOLDED,
        "//*[@hidden or @popover]",
        "//*[contains(@class, 'visually-hidden') or @class = 'compact']",
        "//select/descendant::option[position() > 1]",
        "//svg//title | //svg//desc | //datalist",
    ]
)


def words(html):
    """Menus, charts' labels and figures count too."""
    page = lxml.html.document_fromstring(html)
    for element in page.xpath(_UNSEEN):
        element.drop_tree()
    return [word for text in page.body.itertext() for word in text.split() if re.search(r"\w", word)]
