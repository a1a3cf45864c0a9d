import json
import shutil

import pytest
from helpers import ROOT, build, document, released, run, write_jsonl

from somaliweb.builder.errors import SomaliWebError

STORED = ROOT / "tests" / "stored" / "1"
TEXTS = [document(number) for number in range(12)]


def diff(old, new):
    return json.loads(run("diff", old, new, "--json"))


def counts(found):
    return [found[kind] for kind in ("added", "removed", "edited", "moved")]


def built(folder, settings=None, **sources):
    files = [write_jsonl(folder / f"{name}.jsonl", rows) for name, rows in sources.items()]
    return build(folder / "out", *files, **settings or {})


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    return built(tmp_path_factory.mktemp("old"), a=[*TEXTS, "Waaaaaa " + document(12), document(13, 5)])


def test_a_build_does_not_differ_from_itself(old):
    found = diff(old, old / "release")
    assert counts(found) == [0, 0, 0, 0] and not found["settings"] and not found["inputs"]
    assert found["token_ids"] == {"old": 400, "new": 400, "same": 400}


def test_changes_are_told_by_source_and_reason_though_every_id_shifts(old, tmp_path):
    settings = {"normalize__min_words": len(document(13, 5).split()) + 1, "normalize__longest_run": 9}
    a = [document(20), document(21), *TEXTS[1:], "Waaaaaa " + document(12), document(13, 5)]
    new = built(tmp_path, settings, a=a, b=[TEXTS[1] + " " + document(22, 4), document(23)])
    found = diff(old, new)
    assert counts(found) == [4, 3, 1, 0]
    assert found["by_source"]["removed"] == {"a": {"not in the input": 1, "too_short": 1, "near_duplicate": 1}}
    assert found["by_source"]["added"] == {"a": {"new in the input": 2}, "b": {"new in the input": 2}}
    assert found["by_source"]["edited"] == {"a": {"cleaned differently": 1}}
    assert found["settings"]["normalize.longest_run"] == {"old": 3, "new": 9}
    assert list(found["inputs"]) == ["a", "b"] and found["token_ids"]["same"] < 400
    assert "by a copy from b\n  such as a:1 -> b:0" in run("diff", old, new)
    back = diff(new, old)
    assert counts(back) == [3, 4, 1, 0] and back["replaced"] == 1
    assert back["by_source"]["added"]["a"]["was too_short"] == 1
    bare = shutil.copytree(new / "release", tmp_path / "downloaded")
    assert set(diff(old, bare)["by_source"]["removed"]["a"]) == {"unknown"}


def test_a_corrected_record_is_edited_and_a_new_share_moves_rows(old, tmp_path):
    a = [*TEXTS, "Waaaaaa " + document(12), document(13, 6)]
    new = built(tmp_path, {"split__train_share": 0.3}, a=a)
    before, after = ({row["id"] for row in released(out)} for out in (old, new))
    found = diff(old, new)
    assert before == after and counts(found)[:3] == [0, 0, 1]
    assert found["by_source"]["edited"] == {"a": {"changed in the input": 1}}
    assert found["moved"] == found["by_source"]["moved"]["a"]["train to validation"] > 0


def test_the_first_format_and_mixtures_are_compared(old):
    assert counts(diff(STORED / "corpus", old)) == [len(released(old)), 10, 0, 0]
    found = diff(STORED / "corpus", STORED / "mixture")
    assert counts(found)[:3] == [0, 5, 0] and found["token_ids"] is None


def test_a_folder_that_is_no_build_is_named(old, tmp_path):
    with pytest.raises(SomaliWebError, match="is not a release"):
        run("diff", old, tmp_path)
