"""A product document, as text or a spreadsheet, cut into passages that a review can cite."""

from shotcaller.domain.language import Language, detect_language, say
from shotcaller.domain.problems import Problem
from shotcaller.domain.review.cutting import Cut, checked, cut_sheets, cut_text
from shotcaller.domain.scripts.tables.sheet import within
from shotcaller.ports.sheets import Decoded, Sheets

_SAMPLE = 2000


def read_document(
    sheets: Sheets, name: str, content: bytes | str, language: Language
) -> tuple[list[Cut], list[str]]:
    """Its passages, and warnings. What is neither text nor a spreadsheet raises a `Problem`."""
    within(megabytes=len(content) / 2**20)
    try:
        read = Decoded(content, "utf-8") if isinstance(content, str) else sheets.read(content)
    except Problem as problem:
        raise (Problem("review.not_a_document") if problem.code == "NOT_A_SCRIPT" else problem) from None
    if isinstance(read, Decoded):
        doubts = [] if read.sure else [say("sheet.encoding", language, encoding=read.encoding)]
        return checked(cut_text(name, read.text, detect_language(read.text[:_SAMPLE], language))), doubts
    hides = any(sheet.hidden or sheet.hidden_rows for sheet in read)
    sample = " ".join(str(cell) for sheet in read for row in sheet.rows[:5] for cell in row)[:_SAMPLE]
    warnings = [say("review.hidden_left_out", language)] if hides else []
    return checked(cut_sheets(read, detect_language(sample, language))), warnings
