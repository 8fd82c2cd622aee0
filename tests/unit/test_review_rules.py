"""The review agent's pure rules: briefs, documents, search, citations and proposals."""

import io
import zipfile

import pytest

from shotcaller.adapters.sheets import SheetFiles
from shotcaller.domain.problems import Problem
from shotcaller.domain.review.brief import Brief
from shotcaller.domain.review.briefing import amended, asks_for_review, asks_only_for_timing, read_brief
from shotcaller.domain.review.changes import Wish, proposal_of
from shotcaller.domain.review.conclusions import report_of
from shotcaller.domain.review.documents import LONGEST_DOCUMENT, MOST_DOCUMENTS, Document, Shelf
from shotcaller.domain.review.evidence import Passage, verified
from shotcaller.domain.review.figures import compared, figures
from shotcaller.domain.review.history import Refused
from shotcaller.domain.review.readings import of_script
from shotcaller.domain.review.rules import by_rule, script_findings
from shotcaller.domain.review.search import ranked
from shotcaller.domain.review.subject import Subject
from shotcaller.domain.review.todos import Todo, checked
from shotcaller.domain.review.tools import Conclude
from shotcaller.domain.scripts.claims import shipped_claims
from shotcaller.domain.scripts.edits import ShotEdit
from shotcaller.domain.scripts.model import Line, Script, Shot
from shotcaller.domain.scripts.tables.sheet import Sheet
from shotcaller.domain.scripts.text import parse_script
from shotcaller.services.review.documents import read_document
from tests.support.reviewing import SCRIPT


@pytest.mark.parametrize(
    ("request_", "shots", "missing"),
    [
        ("why does the opening drag? fix it", (1,), ()),
        ("开头太拖了，改一下", (1,), ()),
        ("does this script match our product sheet?", (), ()),
        ("我的批量任務為什麼失敗了", (), ()),
        ("帮我优化一下", (), ("goal", "acceptance")),
        ("shot 9 drags", (), ("where",)),
        ("shot 2 should be funnier", (2,), ("acceptance",)),
    ],
)
def test_a_brief_is_read_from_the_request(request_, shots, missing):
    brief = read_brief(request_, Brief(), 3, "en")
    assert (brief.shots, brief.missing) == (shots, missing)
    assert read_brief(request_, Brief("here", "shorter lines", "they fit"), None, "en").missing == ()


@pytest.mark.parametrize(
    ("before", "said", "after"),
    [
        ((1,), "be bolder", (1,)),
        ((1,), "the ending too, but leave shot 2", (1, 4)),
        ((), "镜头2别动", (1, 3, 4)),
        ((1,), "do the whole script", ()),
    ],
)
def test_later_words_move_only_the_scope_that_they_name(before, said, after):
    assert amended(Brief(shots=before), said, 4).shots == after


def test_only_a_request_to_examine_starts_a_review_from_chat():
    asks = [
        "review this script",
        "Can you check the script for risky claims?",
        "why did my batch fail?",
        "帮我审一下这个脚本",
        "脚本和产品资料一致吗",
    ]
    others = [
        "the opening drags, fix it",
        "why do ads fail?",
        "don't review the script",
        "write a product review script",
        "how do I check the script?",
        "写一个检查脚本的教程",
    ]
    assert [one for one in asks if not asks_for_review(one, has_script=True)] == []
    assert [one for one in others if asks_for_review(one, has_script=True)] == []
    assert not asks_for_review("review this script", has_script=False)


def zipped(name, text):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr(name, text)
    return content.getvalue()


def cuts(name, content):
    return read_document(SheetFiles(), name, content, "en")[0]


def test_documents_are_cut_where_a_reader_would_cite_them():
    assert cuts("a.md", "# Care\r\n\r\nWash by hand.\r\n\r\nNo microwave.\r\nNo freezer.") == [
        ("Care, lines 1–3", "# Care\nWash by hand."),
        ("Care, lines 5–6", "No microwave.\nNo freezer."),
    ]
    rows = [["Model", "Capacity (ml)", "Colour"], ["F1", 500.0, "红色"]]
    row = "Model: F1 | Capacity (ml): 500 | Colour: 红色"
    assert cuts("a.xlsx", SheetFiles().write([Sheet("Range", rows)])) == [("Range row 2", row)]
    assert cuts("a.csv", "Range;;\nModel;Capacity (ml);Colour\nF1;500;红色".encode("utf-16"))[1] == (
        "row 3",
        row,
    )
    unbroken = "保温十二小时。" * 500
    assert "".join(text for _, text in cuts("a.txt", unbroken)) == unbroken


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (b"%PDF-1.7", "UNSUPPORTED_DOCUMENT"),
        (" \n--\n", "FILE_EMPTY"),
        ("a" * LONGEST_DOCUMENT + "b", "DOCUMENT_TOO_LONG"),
        (zipped("xl/workbook.xml", '<?xml version="1.0" encoding="none"?><workbook/>'), "FILE_CORRUPT"),
    ],
    ids=["pdf", "blank", "long", "encoding"],
)
def test_what_is_no_document_is_refused(content, code):
    with pytest.raises(Problem) as refused:
        cuts("a.txt", content)
    assert refused.value.code == code


def test_a_full_library_takes_only_a_replacement():
    def named(name):
        return Document(id=name, name=name, characters=1, passages=1, added_at=None)

    full = Shelf(
        id="u", owner="u", created_at=None, documents=tuple(named(str(n)) for n in range(MOST_DOCUMENTS))
    )
    assert len(full.with_document(named("7")).documents) == MOST_DOCUMENTS
    with pytest.raises(Problem, match="Delete a document"):
        full.with_document(named("new"))


PASSAGES = [
    Passage("a", "sheet", "The flask's batteries last 12 hours. It weighs 1.5 kg."),
    Passage("b", "规格", "这款保温杯容量500毫升，不可放入洗碗机。"),
    Passage("c", "sheet", "Leaking flasks are replaced. Capacity (ml): 750"),
]


def test_search_finds_either_language_in_any_form():
    queries = {"battery": "a", "does it leak": "c", "能放洗碗機嗎": "b", "５００": "b", "50": "", "the": ""}
    assert {query: "".join(one.id for one in ranked(query, PASSAGES, 3)) for query in queries} == queries


def test_a_quote_must_stand_in_the_passage_that_it_names():
    quotes = [
        ("a", "LAST 12 hours,"),
        ("b", "不可放入洗碗机"),
        ("a", "last 2 hours"),
        ("a", "weighs 15 kg"),
        ("c", "12 hours"),
        ("a", "the"),
        ("a", "…"),
    ]
    assert [bool(verified(*quote, PASSAGES)) for quote in quotes] == [True] * 2 + [False] * 5


def test_figures_are_compared_across_units_and_languages():
    script = Script((Shot(lines=(Line("", "It holds 0.5 L, lasts 24小时 and costs $19."),)),))
    found = [one.text for one in compared(script, of_script(script, 1, "en"), PASSAGES, "en")]
    assert ["“500毫升” too" in found[0], "but sheet gives “12 hours”" in found[1], "no such" in found[2]] == [
        True
    ] * 3


def test_a_figure_that_the_documents_give_two_ways_is_not_called_agreed():
    script = Script((Shot(lines=(Line("", "不漏，24小时保温"),)),))
    rows = [Passage("a", "表", "保温: 保冷24小时"), Passage("b", "表", "保温: 12小时")]
    (found,) = compared(script, of_script(script, 1, "zh"), rows, "en")
    assert ("both" in found.text, [one.source for one in found.citations]) == (True, ["script:1:1", "a", "b"])


def test_figures_in_words_are_read_whole_or_not_at_all():
    said = "twenty-four hours, 保温十二个小时，三百五十毫升, two hundred and five grams, 1\u00a0200 ml"
    assert [one.amount for one in figures(said)] == [24 * 60, 12 * 60, 350, 205, 1200]
    assert not any(figures("one day, 一天两块, 一千二百毫升, 一点五升, 三四天, one thousand two hundred ml"))


def ruled(request, later="", documents=()):
    script, brief = parse_script(SCRIPT), amended(read_brief(request, Brief(), 3, "en"), later, 3)
    subject = Subject(brief=brief, script=script, revision=1, claims=shipped_claims(), language="en")
    return subject, by_rule(script_findings(script, subject, documents), subject, retime=True)


@pytest.mark.parametrize(
    ("request_", "later", "seconds"),
    [
        ("the ending drags, and check every claim", "", [7, 5, 3]),
        ("shot 2 is boring", "", [7, 3, 5]),
        ("the opening drags", "leave shot 2 alone", [3, 4, 8]),
        ("开头太拖，镜头3别动", "", [3, 8, 4]),
        ("the opening drags, leave shot 2", "shot 2 may change after all", [3, 6, 6]),
    ],
)
def test_the_rules_quicken_the_shot_that_was_meant_and_spare_one_that_is_kept(request_, later, seconds):
    assert [shot.seconds for shot in ruled(request_, later)[1].proposal.script.shots] == seconds


def test_a_model_cannot_even_retime_a_shot_that_is_kept():
    with pytest.raises(Refused, match="left as it is"):
        ruled("the opening drags", "don't touch shot 2")[0].proposal(
            [Wish("edit", 2, ShotEdit(seconds=8), "")]
        )


def test_the_rules_answer_what_was_asked_first():
    first, second, *_ = ruled("does this script match our product sheet?", documents=PASSAGES)[1].findings
    assert "gives “12 hours”" in first.text
    assert [one.quote for one in second.citations] == ["And it never leaks", "Leaking flasks are replaced"]
    assert ruled("any risky claims?")[1].summary.startswith("No word on the list")
    assert ruled("check this script for errors")[0].brief.concerns == ("general",)
    assert ruled("why did the video for this script fail?")[0].brief.concerns == ("failure",)


def test_a_summary_gives_only_figures_that_were_read():
    def summary(text, last_chance=False):
        finding = {"text": "It differs.", "citations": [{"source": "a", "quote": "last 12 hours"}]}
        said = Conclude(summary=text, findings=[finding])
        return report_of(said, PASSAGES, ruled("is it 2 l?")[0], last_chance=last_chance).summary

    sound = "It lasts 十二小时 and holds 0.5 L, not 2 litres. Shot 1 has 3 s."
    assert summary(sound) == sound
    with pytest.raises(Refused, match="48 hours"):
        summary("It lasts 48 hours.")
    assert "48" not in summary("It lasts 48 hours.", last_chance=True)


def test_only_a_bare_complaint_of_timing_is_left_to_the_rules():
    asks = ["the opening drags, fix it", "开头太拖了，改一下", "shot 2 is too slow", "台词说不完"]
    others = [
        "the opening drags, add a cat",
        "make it slow motion",
        "make it slow",
        "慢一点",
        "shot 2 is slow, make it 2 s",
    ]
    assert [one for one in asks + others if asks_only_for_timing(one)] == asks


def proposed(*wishes, scope=()):
    asked = [Wish(action, shot, ShotEdit(**edit), "why") for action, shot, edit in wishes]
    return proposal_of(parse_script(SCRIPT), asked, Brief(shots=scope), shipped_claims(), "en")


def test_changes_keep_the_numbers_of_the_reviewed_revision():
    hook = {"title": "Hook", "seconds": 2, "visual": "Steam.", "dialogue": "Lin: The best flask."}
    proposal = proposed(("edit", 3, {"seconds": 9}), ("remove", 1, {}), ("insert_after", 0, hook), scope=(1,))
    assert [(shot.title, shot.seconds) for shot in proposal.script.shots] == [
        ("Hook", 2),
        ("Proof", 4),
        ("Close", 9),
    ]
    assert "best" in proposal.warnings[0]
    assert proposed(("edit", 1, {"seconds": 7})) is None


@pytest.mark.parametrize(
    ("wishes", "why"),
    [
        ([("edit", 1, {"seconds": 1})], "in the changed script"),
        ([("edit", 0, {"seconds": 5})], "no shot 0"),
        ([("edit", 2, {"seconds": 5}), ("remove", 2, {})], "one change for each"),
        ([("remove", shot, {}) for shot in (1, 2, 3)], "no shot would be left"),
    ],
)
def test_changes_that_cannot_be_shown_are_refused(wishes, why):
    with pytest.raises(Refused, match=why):
        proposed(*wishes)


@pytest.mark.parametrize(
    ("second", "why"),
    [
        (Todo("a", "B"), "same id"),
        (Todo("b", "B", "done", ("a",)), "cannot begin"),
        (Todo("b", "B", "pending", ("c",)), "not in the list"),
    ],
)
def test_a_todo_list_must_hang_together(second, why):
    with pytest.raises(Refused, match=why):
        checked([Todo("a", "A"), second])
