"""The file of certificates. It holds the lemmas that it cites, so that replaying it needs no library."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from symbolic_it.core.claims import Claim
from symbolic_it.kernel.certificates import Certificate
from symbolic_it.kernel.context import Hint
from symbolic_it.kernel.theorem import Theorem
from symbolic_it.proofs.codec import decode, encode

FORMAT, VERSION = "symbolic-it certificates", 1
MAX_BYTES = 64 * 2**20
_START = f'{{"format":"{FORMAT}"'.encode()


class CertificateError(ValueError):
    """A file of certificates that cannot be read or written."""


@dataclass(frozen=True)
class Certified:
    """All that it takes to make a theorem again. It is plain data, and so proves nothing until it is replayed."""

    claim: Claim
    certificate: Certificate
    hints: tuple[Hint, ...]
    lemmas: tuple[str, ...] = ()

    @staticmethod
    def of(theorem: Theorem) -> Certified:
        return Certified(theorem.claim, theorem.certificate, theorem.hints, theorem.lemmas)


Entry = tuple[str, Certified]  # a lemma's name, or where a claim came from


@dataclass(frozen=True)
class Contents:
    lemmas: tuple[Entry, ...]  # each after those that it cites
    proofs: tuple[Entry, ...]


def with_lemmas(proofs: Iterable[Entry], library: Callable[[str], Theorem]) -> Contents:
    lemmas: dict[str, Certified] = {}

    def add_cited(entry: Certified) -> None:
        for name in entry.lemmas:
            if name not in lemmas:
                add_cited(lemma := Certified.of(library(name)))
                lemmas[name] = lemma

    proofs = tuple(proofs)
    for _, entry in proofs:
        add_cited(entry)
    return Contents(tuple(lemmas.items()), proofs)


def _compact(data: Any) -> bytes:
    return json.dumps(data, separators=(",", ":")).encode()


def checksum(lemmas: Any, proofs: Any) -> str:
    """It tells a damaged file from a wrong proof. Soundness does not rest on it."""
    return hashlib.sha256(_compact([lemmas, proofs])).hexdigest()


def _entry_data(name: str, entry: Certified) -> dict[str, Any]:
    parts = {"claim": entry.claim, "certificate": entry.certificate, "hints": entry.hints}
    return {"name": name} | {key: encode(part) for key, part in parts.items()}


def _entry(data: Any) -> Entry:
    match data:
        case {"name": str(name), "claim": claim, "certificate": certificate, "hints": hints}:
            return name, Certified(decode(claim), decode(certificate), decode(hints))
    raise ValueError("an entry needs a name, a claim, a certificate and hints")


def dumps(contents: Contents) -> bytes:
    lemmas, proofs = ([_entry_data(*entry) for entry in part] for part in (contents.lemmas, contents.proofs))
    head = {"format": FORMAT, "version": VERSION, "sha256": checksum(lemmas, proofs)}
    return _compact(head | {"lemmas": lemmas, "proofs": proofs}) + b"\n"


def loads(text: bytes) -> Contents:
    if len(text) > MAX_BYTES:
        raise CertificateError(f"it is larger than the limit of {MAX_BYTES >> 20} MB")
    try:
        return _contents(json.loads(text))
    except CertificateError:
        raise
    except RecursionError:
        raise CertificateError("it nests too deeply") from None
    except json.JSONDecodeError as error:
        cause = "it is cut short or damaged" if text.startswith(_START) else "it is not JSON"
        raise CertificateError(f"{cause} (line {error.lineno}, column {error.colno}: {error.msg})") from None
    except ValueError as error:
        raise CertificateError(f"it is malformed: {error}") from None


def _contents(data: Any) -> Contents:
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise CertificateError("it is not a file of certificates, such as --certificates writes")
    if data.get("version") != VERSION:
        raise CertificateError(f"it has version {data.get('version')!r:.20}, and this release reads version {VERSION}")
    lemmas, proofs = data.get("lemmas"), data.get("proofs")
    if data.get("sha256") != checksum(lemmas, proofs):
        raise CertificateError("it was altered after it was written: its checksum does not match")
    if not isinstance(lemmas, list) or not isinstance(proofs, list):
        raise ValueError("it needs a list of lemmas and a list of proofs")
    return Contents(tuple(map(_entry, lemmas)), tuple(map(_entry, proofs)))


def read(path: Path) -> Contents:
    try:
        with path.open("rb") as stream:
            return loads(stream.read(MAX_BYTES + 1))
    except (CertificateError, OSError) as error:
        raise CertificateError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None


def require_writable(path: Path) -> None:
    """`check --certificates a.tex b.tex` must not cost anyone their notes."""
    if not path.parent.is_dir():
        raise CertificateError(f"cannot write {path}: there is no folder {path.parent}")
    if path.is_file():
        with path.open("rb") as stream:
            start = stream.read(200)
        if not start or b"".join(start.split()).startswith(_START.replace(b" ", b"")):
            return
    if path.exists():
        raise CertificateError(f"will not overwrite {path}, which is not a file of certificates")


def write(path: Path, contents: Contents) -> None:
    """The file is replaced whole, or not at all."""
    require_writable(path)
    if len(text := dumps(contents)) > MAX_BYTES:
        raise CertificateError(f"cannot write {path}: the certificates exceed the limit of {MAX_BYTES >> 20} MB")
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}")
    try:
        draft.write_bytes(text)
        draft.replace(target)
    except OSError as error:
        raise CertificateError(f"cannot write {path}: {error.strerror}") from None
    finally:
        draft.unlink(missing_ok=True)
