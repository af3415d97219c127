"""Certificates go to a file and come back, and a damaged file is refused by its cause."""

import json
from fractions import Fraction

import pytest

from symbolic_it import prove
from symbolic_it.core import terms as t
from symbolic_it.kernel.wellformed import DATA
from symbolic_it.lemmas.library import lemma_named
from symbolic_it.proofs import files
from symbolic_it.proofs.codec import decode, encode
from symbolic_it.proofs.replay import replay


@pytest.fixture(scope="module")
def written():
    [entry] = prove(r"D(P \| Q) \ge 0").theorems
    return files.dumps(files.with_lemmas([("Gibbs", entry)], lemma_named))


def resealed(text, change):
    data = json.loads(text)
    change(data)
    return json.dumps(data | {"sha256": files.checksum(data["lemmas"], data["proofs"])}).encode()


@pytest.mark.parametrize("number", [0, Fraction(-1, 3), 10**5000, Fraction(-1, 7**4000)], ids=range(4))
def test_a_number_of_any_length_comes_back(number):
    assert decode(json.loads(json.dumps(encode(t.as_term(number))))) == t.as_term(number)


def test_each_class_has_a_name_of_its_own():
    assert len({kind.__name__ for kind in DATA}) == len(DATA)


def test_a_file_holds_the_lemmas_that_it_cites_in_order(written):
    contents = files.loads(written)
    assert [name for name, _ in contents.lemmas] == ["log_le_sub_one", "weighted_log_ge_sub"]
    [(name, theorem)] = replay(contents, 60)
    assert name == "Gibbs"
    assert "the mean value theorem" in theorem.axioms


def test_a_file_that_was_laid_out_anew_is_the_same_file(written):
    text = json.dumps(json.loads(written), indent=2).replace("\n", "\r\n")
    assert files.loads(text.encode("utf-8-sig")) == files.loads(written)


def with_claim(claim):
    return lambda text: resealed(text, lambda data: data["proofs"][0].update(claim=claim))


DAMAGE = {
    "cut short": lambda text: text[: len(text) // 2],
    "not JSON": lambda text: b"",
    "not a file of certificates": lambda text: b"[]",
    "version 2": lambda text: text.replace(b'"version":1', b'"version":2'),
    "altered": lambda text: text.replace(b'">="', b'"<="'),
    "nests too deeply": lambda text: b"[" * 100_000,
    "larger than the limit": lambda text: text + b" " * files.MAX_BYTES,
    "'Theorem' is no part": with_claim({"@": "Theorem"}),
    "'os.system' is no part": with_claim({"@": "os.system", "command": "true"}),
    "'Fraction' is no part": with_claim({"@": "Fraction", "value": "1e999999999"}),
    "denominator 0": with_claim({"@": "Fraction", "value": "1/0"}),
    "lacks a field": with_claim({"@": "Claim"}),
    "no field 'decimal'": with_claim(encode(t.ONE) | {"decimal": "0"}),
}


@pytest.mark.parametrize("cause", DAMAGE)
def test_a_damaged_file_is_refused(written, cause):
    with pytest.raises(files.CertificateError, match=cause):
        files.loads(DAMAGE[cause](written))


def test_a_false_lemma_fails_and_so_does_all_that_cites_it(written):
    text = resealed(written, lambda data: data["lemmas"][0]["claim"]["goal"].update(op=">"))
    outcomes = dict(replay(files.loads(text), 60))
    assert list(outcomes) == ["lemma log_le_sub_one", "lemma weighted_log_ge_sub", "Gibbs"]
    assert outcomes["Gibbs"] == "'weighted_log_ge_sub' is not a proved lemma"


def test_only_a_file_of_certificates_is_replaced(written, tmp_path):
    notes, proofs = tmp_path / "notes.tex", tmp_path / "proofs.json"
    notes.write_text("$1 = 1$")
    proofs.write_bytes(written)
    files.write(proofs, files.Contents((), ()))
    assert files.read(proofs) == files.Contents((), ())
    for path in (notes, tmp_path, tmp_path / "absent" / "proofs.json"):
        with pytest.raises(files.CertificateError):
            files.write(path, files.Contents((), ()))
    assert notes.read_text() == "$1 = 1$"
    assert set(tmp_path.iterdir()) == {notes, proofs}
