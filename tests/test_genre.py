"""The `genre` column: what the model says, what a source states, and what the card and the report show."""

import json
from collections import Counter
from itertools import chain

import numpy as np
import pyarrow as pa
import pytest
from helpers import ARTICLES, ROOT, build, document, manifest, released, write_jsonl
from hypothesis import given
from hypothesis import strategies as st

import somaliweb
from benchmarks import real_text
from somaliweb.builder.kernels import hashing, plain
from somaliweb.builder.kernels.bags import weigh_bags
from somaliweb.builder.kernels.sets import Counts, Tally
from somaliweb.builder.kernels.texts import Ragged, as_texts
from somaliweb.builder.signals import genre
from somaliweb.dataset_card.cards import render_cards

# Model-written, and not among the training examples.
TEXTS = {
    "news": "Ciidamada dowladda ayaa saaka howlgal ka sameeyay degmada Afgooye, sida ay sheegeen goobjoogayaal. "
    "Taliyaha booliiska oo warbaahinta la hadlay ayaa sheegay in la soo qabtay toban qof.",
    "sport": "Kooxda Arsenal ayaa xalay laba gool kaga badisay Chelsea kulan ka tirsan horyaalka. Tababaraha ayaa "
    "ammaanay weeraryahanka goolasha dhaliyay, isagoo sheegay in ciyaartoydu koobka qaadi karaan.",
    "opinion": "Waxay ila tahay in siyaasiyiinteennu aanay waxba baran. Maxaa inoo diiday inaynu runta isu sheegno? "
    "Haddaba akhristow, waxaan qormadan ku leeyahay qabyaaladdu waa ceeb, waana inaynu ka tagnaa.",
    "religion": "Nabigu, nabadgelyo korkiisa ha ahaatee, wuxuu saxaabada faray salaadda iyo sakada. Alle wuxuu "
    "Qur'aanka ku sheegay in kuwa rumeeyay ee Rabbigood caabuda ay jannada geli doonaan.",
    "health": "Cudurka macaanku wuxuu dhaawacaa kelyaha iyo wadnaha. Calaamadihiisa waxaa ka mid ah daal iyo kaadi "
    "badan. Dhakhtarku wuxuu bukaanka u qoraa daawo, jimicsi iyo cunto jirka u fiican.",
    "reference": "Boliifiya waa waddan ku yaalla qaaradda Koonfur Ameerika. Wuxuu xuduud la leeyahay Baraasiil iyo "
    "Beeru, caasimaddiisuna waa Sucre. Waxaa ku nool ilaa toban milyan oo qof, luqadda rasmiga ahna waa Isbaanish.",
    "literature": "Maalin maalmaha ka mid ah ayaa bakayle la kulmay diin. Bakaylihii baa qoslay oo ku yiri, ma ila "
    "tartami kartaa? Diinkii wuu aamusay. Markaasuu bakaylihii orday, geed hoostii ayuuna seexday.",
    "official": "Qodobka 12aad. Muwaadin kasta wuxuu xaq u leeyahay hanti, sida uu dhigayo Dastuurku. Xeerkan wuxuu "
    "dhaqan galayaa marka Goluhu ansixiyo. Wasaaraddu waa inay soo saartaa xeer nidaamiye sharciga waafaqsan.",
    "notice": "Waxaan tacsi u dirayaa qoyska iyo ehelka marxuum Cali Faarax oo shalay geeriyooday. Ilaahay ha u "
    "naxariisto, jannadana ha ka waraabiyo, samir iyo iimaanna ha na siiyo.",
}
SHORT = {"normalize__min_words": 5}
RESET = [str.upper, str.lower, str.title, lambda text: text.replace("'", "’"), lambda text: text.replace(" ", "\n")]
RESET += [lambda text: "“" + text.replace(". ", ".”\n\n- “") + "”", lambda text: text.replace(".", "")]


def judged(texts):
    return genre.shipped().judge(hashing.bare_words(as_texts(list(texts))))


@given(st.lists(st.lists(st.integers(1, 12))), st.dictionaries(st.integers(1, 12), st.integers(-9, 9)))
def test_the_kernel_equals_its_twin(documents, weights):
    def hashes(items):
        return np.array(list(items), np.uint64) * hashing.MULTIPLIER | hashing.ONE

    items = Ragged(hashes(chain(*documents)), np.cumsum([0, *map(len, documents)]))
    numbers = Counts(Tally(hashes(weights), np.arange(len(weights)) + 1))
    sums = weigh_bags(items, numbers, np.array([[7, 7], *([value, -value] for value in weights.values())], np.int16))
    expected = [plain.weigh_bags(document, weights) for document in documents]
    assert sums[:, 0].tolist() == (-sums[:, 1]).tolist() == pytest.approx(expected, abs=1e-9)


def test_clean_gives_each_genre_and_none_without_text():
    results = somaliweb.clean([*TEXTS.values(), " ", None])
    assert [result.genre for result in results] == [*genre.GENRES, None, None]


@pytest.mark.parametrize("reset", RESET)
def test_typography_and_length_change_nothing(reset):
    assert judged(map(reset, TEXTS.values())) == list(TEXTS)
    assert judged(reset(" ".join([text] * 100)) for text in TEXTS.values()) == list(TEXTS)


@pytest.mark.parametrize(("recipe", "name"), [("default", "wikipedia"), ("paper", "sport")])
def test_a_build_gives_what_clean_gives_whatever_the_source_is_called(tmp_path, recipe, name):
    source = write_jsonl(tmp_path / "a.jsonl", TEXTS.values())
    out = build(tmp_path / "out", f"{name}={source}", "--recipe", recipe, **SHORT)
    assert {row["genre"]: row["text"] for row in released(out)} == TEXTS


def test_a_stated_genre_wins_and_the_card_and_the_report_say_so(tmp_path):
    mine = write_jsonl(tmp_path / "my_laws_.jsonl", map(document, range(5)))
    sources = f"my_laws_={mine}", write_jsonl(tmp_path / "web.jsonl", TEXTS.values())
    out = build(tmp_path / "out", *sources, **SHORT)
    assert "stated the genre" not in (out / "release" / "README.md").read_text()
    build(out, *sources, "--set=source.my_laws_.genre=sport", **SHORT)  # over the cached stages
    words = Counter()
    for row in released(out):
        assert row["genre"] == ("sport" if row["source"] == "my_laws_" else judged([row["text"]])[0])
        words[row["genre"], row["source"]] += row["n_words"]
    described = manifest(out)["genres"]
    assert words == {(name, source): n for name, own in described["words"].items() for source, n in own.items()}
    card, report = (out / "release" / "README.md").read_text(), (out / "report.html").read_text()
    laws, web = words["sport", "my_laws_"], words["sport", "web"]
    assert f"| sport | {laws} | {web} | {laws + web} | {(laws + web) / words.total():.1%} |" in card
    assert f'data-name="my_laws_">{laws}<' in report.partition('id="genres"')[2]
    assert "my_laws&#95; (sport)" in card and "my_laws_ (sport)" in report
    accuracy = f"right on {json.loads(genre.FIGURES.read_text())['accuracy']:.1%}"
    assert accuracy in card and accuracy in report

    again = build(tmp_path / "again", f"old={out / 'release'}", **SHORT)
    assert {row["genre"]: row["text"] for row in released(again) if ":web:" in row["id"]} == TEXTS


def test_a_wrong_genre_lists_the_right_ones(tmp_path):
    with pytest.raises(somaliweb.SomaliWebError, match=r"source\.a\.genre.*'news', 'sport'.* 'notice', not 'poetry'"):
        build(tmp_path / "out", write_jsonl(tmp_path / "a.jsonl", ARTICLES), "--set=source.a.genre=poetry")


def test_a_description_names_only_what_its_rows_have():
    rows = pa.table({"genre": ["health", "news", "health"], "source": ["a", "b", "a"], "n_words": [1, 2, 4]})
    described = genre.describe_genres(rows.column, {"a": "health", "gone": "news"}, {"accuracy": 0.5})
    words = {"news": {"b": 2}, "health": {"a": 5}}
    assert described == {"words": words, "stated": {"a": "health"}, "model": {"accuracy": 0.5}}


def test_an_older_card_has_no_genres_even_if_it_kept_a_column_of_that_name():
    older = json.loads((ROOT / "tests/stored/1-d7028c2/corpus/release/manifest.json").read_text())
    older["columns"]["genre"], older["recipe"]["keep_columns"] = "string", ["genre"]
    card = render_cards(older)["README.md"].decode()
    assert "## Genres" not in card and "| genre | as the source has it" in card


def test_real_news_that_has_no_label_is_mostly_news(data):
    lines = (real_text.LABELS / "genres.tsv").read_text().splitlines()
    labelled = {line.split("\t")[1] for line in lines}
    rows = [row for row in real_text.rows(data / "somali/masakhanews.jsonl.gz") if row["url"] not in labelled]
    counts = Counter(judged(row["text"] for row in rows))
    assert counts["news"] > 0.7 * len(rows) and counts["religion"] + counts["official"] < 0.01 * len(rows)


@pytest.mark.slow
def test_training_reaches_the_figures_that_the_card_states(data, tmp_path, monkeypatch):
    from benchmarks.genre_model import __main__ as training

    monkeypatch.setattr(training, "WEIGHTS", tmp_path / "weights")
    monkeypatch.setattr(training, "FIGURES", tmp_path / "figures")
    training.main(data)
    stated = json.loads(genre.FIGURES.read_text())
    assert json.loads((tmp_path / "figures").read_text()) == pytest.approx(stated, abs=0.02)


def test_a_recipe_may_keep_a_genre_column_of_its_own(tmp_path):
    source = write_jsonl(tmp_path / "s.jsonl", [{"text": document(0), "genre": "gabay"}])
    out = build(tmp_path / "out", source, keep_columns=["genre"])
    assert [row["genre"] for row in released(out)] == ["gabay"] and manifest(out)["genres"] is None
    assert "Genres" not in (out / "report.html").read_text()


def test_a_stated_genre_holds_beside_another_sources_own_labels(tmp_path):
    labelled = write_jsonl(tmp_path / "a.jsonl", [{"text": document(0), "genre": "gabay"}, document(1)])
    laws = write_jsonl(tmp_path / "laws.jsonl", [document(2)])
    out = build(tmp_path / "out", labelled, laws, keep_columns=["genre"], source__laws__genre="official")
    assert {row["id"]: row["genre"] for row in released(out)} == {"a:0": "gabay", "a:1": None, "laws:0": "official"}
