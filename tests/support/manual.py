"""The code that the manual prints."""

import re

from support.service import ROOT


def blocks(page, language, after=""):
    text = (ROOT / "docs" / page).read_text()
    text = text[text.index(after) :]
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
