import pytest
from helpers import ARTICLES, build, document, manifest, released, run, write_jsonl
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import AutoTokenizer

from somaliweb.builder.errors import SomaliWebError
from somaliweb.builder.kernels import plain
from somaliweb.builder.kernels.texts import as_texts
from somaliweb.release.kept_tokenizer import KeptTokenizer
from somaliweb.tokenizer import counting


@pytest.fixture(scope="module", params=[False, True], ids=["words", "superwords"])
def built(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tokenizer")
    texts = [f"{document(n)}\nHay'adda <eos> a@b.so, go'aan gaartay 2019-kii {n}." for n in range(40)]
    source = write_jsonl(folder / "a.jsonl", ARTICLES + texts)
    return build(folder / "out", source, tokenizer__vocab_size=1200, tokenizer__superwords=request.param)


@pytest.fixture(scope="module")
def tokenizer(built):
    return AutoTokenizer.from_pretrained(built / "release" / "tokenizer")


@given(
    st.lists(
        st.sampled_from([" ", "  ", "\n", "<EMAIL>", " .", "waa", "'"])
        | st.text(st.characters(codec="utf-8", exclude_characters="’‘ʼʻ´`"))
    ).map("".join)
)
def test_decoding_gives_back_the_input(tokenizer, text):
    ids = tokenizer(text)["input_ids"]
    assert tokenizer.decode(ids, skip_special_tokens=True) == text


def test_appended_eos_is_the_eos_id_and_no_document_holds_one(built, tokenizer):
    texts = [row["text"] + tokenizer.eos_token for row in released(built)]
    for ids in tokenizer(texts)["input_ids"]:
        assert ids[-1] == tokenizer.eos_token_id and not set(ids[:-1]) & set(tokenizer.all_special_ids)


@pytest.mark.parametrize("placeholder", ["<EMAIL>", "<PHONE>", "<IBAN>", "<CARD>", "<IP>", "<REDACTED>"])
def test_a_placeholder_is_one_token(tokenizer, placeholder):
    assert tokenizer.tokenize(placeholder) == [placeholder]


@pytest.mark.parametrize("apostrophe", "’‘ʼʻ´`")
def test_apostrophes_fold_inside_words_only(tokenizer, apostrophe):
    assert tokenizer.tokenize(f"Hay{apostrophe}adda") == tokenizer.tokenize("Hay'adda") == ["Hay'adda"]
    quoted = f"{apostrophe}waa{apostrophe} dal"
    assert tokenizer.decode(tokenizer(quoted)["input_ids"]) == quoted


def test_only_superwords_cross_spaces(built, tokenizer):
    crossing = [token for token in tokenizer.get_vocab() if "Ġ" in token.lstrip("Ġ")]
    assert bool(crossing) == manifest(built)["recipe"]["tokenizer"]["superwords"]
    assert len(tokenizer) == manifest(built)["tokenizer"]["vocab_size"] <= 1200


def test_tokens_are_counted_exactly(built, tokenizer):
    counted = sum(len(tokenizer(row["text"])["input_ids"]) for row in released(built))
    assert counted == sum(split["tokens"] for split in manifest(built)["splits"].values())


def test_validation_does_not_train_it(tmp_path):
    texts = [f"{document(n)} {f'zq{chr(97 + n)}xv ' * 9}" for n in range(26)]
    out = build(
        tmp_path / "out", write_jsonl(tmp_path / "a.jsonl", texts), split__train_share=0.5, tokenizer__vocab_size=5000
    )
    vocabulary = AutoTokenizer.from_pretrained(out / "release" / "tokenizer").get_vocab()
    train_rows = manifest(out)["splits"]["train"]["rows"]
    learned = ["Ġ" + row["text"].split()[-1] in vocabulary for row in released(out)]
    assert learned == [True] * train_rows + [False] * (26 - train_rows)


@pytest.mark.parametrize("splitting", ["somali", "gpt2"])
def test_counting_by_word_is_exact(splitting, tmp_path):
    source = write_jsonl(tmp_path / "a.jsonl", ARTICLES)
    out = build(tmp_path / "out", source, tokenizer__vocab_size=600, tokenizer__splitting=splitting)
    counter = counting._Counter(out / "release" / "tokenizer", room=500)
    parts = [*" \n.,'’\"-1é", "waa", " dal", "Soomaaliya", "<EMAIL>", "<eos>", "a" * 70, "." * 40]

    @given(st.lists(st.lists(st.sampled_from(parts) | st.text(max_size=2)).map("".join), min_size=1, max_size=4))
    def holds(texts):
        tidy = [plain.collapse(text) for text in texts]
        assert counter.by_word(as_texts(tidy)).tolist() == counting.lengths(counter.tokenizer, tidy).tolist()
        if splitting == "somali":
            lines = [text + "\n" for text in tidy]
            ids, whole = counting.ids_by_word(counter.tokenizer, as_texts(lines)), counter.tokenizer.encode_batch(lines)
            assert [ids.of(row).tolist() for row in range(len(lines))] == [line.ids for line in whole]

    holds()
    assert KeptTokenizer(str(out)).stays_within_words


@pytest.mark.parametrize(
    "model",
    [
        models.Unigram([(chr(code), -1.0) for code in range(128)]),
        models.WordPiece({"a": 0}, unk_token="[UNK]"),
        models.WordLevel({"a": 0}),
        models.BPE({"a": 0}, [], unk_token="<unk>"),
    ],
)
def test_a_tokenizer_that_fails_on_unknown_text_is_refused_before_the_work(model, tmp_path):
    Tokenizer(model).save(str(file := tmp_path / "tokenizer.json"))
    source = write_jsonl(tmp_path / "a.jsonl", ARTICLES)
    with pytest.raises(SomaliWebError, match="cannot encode every text"):
        build(tmp_path / "out", source, "--tokenizer", file)
    assert not (tmp_path / "out" / "work").exists()
    with pytest.raises(SomaliWebError, match="cannot encode every text"):
        run("eval", "fertility", file, "--text", source)


def test_a_unigram_of_all_bytes_needs_no_unknown_token(tmp_path):
    tokenizer = Tokenizer(models.Unigram([(byte, -1.0) for byte in pre_tokenizers.ByteLevel.alphabet()]))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.save(str(tmp_path / "tokenizer.json"))
    assert len(KeptTokenizer(str(tmp_path)).tokenizer.encode("waa ع")) == 6
