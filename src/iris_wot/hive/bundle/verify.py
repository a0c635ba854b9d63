"""Checking a bundle against a public key, and nothing else."""

import hashlib
import json
import zipfile
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from pydantic import TypeAdapter, ValidationError

from iris_wot.documents import ARCHIVE_FAULTS, Record, digest
from iris_wot.errors import Invalid
from iris_wot.hive.bundle import acts
from iris_wot.hive.bundle import format as form
from iris_wot.hive.bundle.evidence import Evidence
from iris_wot.wot.design.plan import Plan
from iris_wot.wot.trust.gate import Denied, Gate


class Verification(Record):
    ok: bool
    faults: tuple[str, ...] = ()
    manifest: form.Manifest | None = None
    figures: int = 0
    notes: tuple[str, ...] = ()
    hops: int = 0
    calls: tuple[form.Call, ...] = ()


def verify(path: Path, key: Ed25519PublicKey, built_in: Evidence) -> Verification:
    try:
        files = _unpack(path)
        manifest = _signed_manifest(files, key)
        # Nothing in a file is parsed until it is known to be what was signed.
        if faults := tuple(_tampering(files, manifest)):
            return Verification(ok=False, faults=faults)
        hops = TypeAdapter(list[form.Hop]).validate_json(files[form.HOPS])
        calls = TypeAdapter(tuple[form.Call, ...]).validate_json(files.get(form.CALLS, b"[]"))
        prefix, suffix = form.field_file("*").split("*")
        fields = {n.removeprefix(prefix).removesuffix(suffix): c for n, c in files.items() if n.startswith(prefix)}
        evidence = built_in if manifest.banking else Evidence()
        audit = evidence.audit({name: json.loads(content) for name, content in fields.items()})
        found = [*_approval(manifest), *_hop_faults(files, manifest, hops), *audit.faults]
        found += acts.faults(files, manifest, calls)
    except Invalid as error:
        return Verification(ok=False, faults=(str(error),))
    except (KeyError, ValueError) as error:
        return Verification(ok=False, faults=(f"The bundle is signed, but is not whole: {error!r}"[:500],))
    return Verification(
        ok=not found,
        faults=tuple(found),
        manifest=manifest,
        figures=audit.recomputed,
        notes=audit.notes,
        hops=len(hops),
        calls=calls,
    )


def _unpack(path: Path) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(path) as archive:
            listed = archive.infolist()
            if sum(entry.file_size for entry in listed) > form.MAX_BYTES:
                raise Invalid(f"It unpacks to more than the limit of {form.MAX_BYTES:,} bytes.")
            if twice := [name for name, count in Counter(entry.filename for entry in listed).items() if count > 1]:
                raise Invalid(f"{twice[0]} is in the bundle twice.")
            return {entry.filename: archive.open(entry).read(entry.file_size + 1) for entry in listed}
    except ARCHIVE_FAULTS as error:
        raise Invalid(f"{path} cannot be read as a zip: {getattr(error, 'strerror', None) or error}.") from None


def _signed_manifest(files: Mapping[str, bytes], key: Ed25519PublicKey) -> form.Manifest:
    if missing := [name for name in (form.MANIFEST, form.SIGNATURE) if name not in files]:
        raise Invalid(f"{missing[0]} is missing.")
    try:
        key.verify(files[form.SIGNATURE], files[form.MANIFEST])
        return form.Manifest.model_validate_json(files[form.MANIFEST])
    except InvalidSignature:
        raise Invalid("The signature does not hold: the manifest was changed, or this is another home's key.") from None
    except ValidationError:
        raise Invalid("The bundle has a format that this IRIS does not know. Upgrade IRIS.") from None


def _tampering(files: Mapping[str, bytes], manifest: form.Manifest) -> Iterator[str]:
    for name in sorted((files.keys() | manifest.files.keys()) - {form.MANIFEST, form.SIGNATURE}):
        if name not in files:
            yield f"{name} is missing."
        elif name not in manifest.files:
            yield f"{name} was added."
        elif hashlib.sha256(files[name]).hexdigest() != manifest.files[name]:
            yield f"{name} was changed."


def _approval(manifest: form.Manifest) -> Iterator[str]:
    if manifest.files[manifest.report] != manifest.approval.report_sha256:
        yield f"{manifest.report} is not the report that was approved."
    if manifest.approval.by == manifest.requester:
        yield "The requester approved their own report."
    if manifest.fork and manifest.approval.by in manifest.fork.by:
        yield "The report was approved by someone who forked it."


def _hop_faults(files: Mapping[str, bytes], manifest: form.Manifest, hops: list[form.Hop]) -> Iterator[str]:
    stored = {hop.design: files[form.plan_file(hop.design)] for hop in hops}
    yield from (
        f"{form.plan_file(d)} is another design." for d, body in stored.items() if digest(json.loads(body)) != d
    )
    plans = {named: Plan.model_validate_json(body) for named, body in stored.items()}
    if {plans[hop.design].code for hop in hops if not hop.run} - {None, manifest.web and manifest.web.code}:
        yield "Some hops ran on other code than the manifest names."
    reused = {(each.agent, each.lap, each.run, each.design) for each in manifest.fork.reused} if manifest.fork else ()
    for hop in hops:
        where = f"The hop {hop.source} -> {hop.target} of lap {hop.lap}"
        edges = {(edge.source, edge.target, edge.pattern) for edge in plans[hop.design].design.edges}
        if (hop.source, hop.target, hop.pattern) not in edges:
            yield f"{where} is not in the design."
        if hop.run and (hop.source, hop.lap, hop.run, hop.design) not in reused:
            yield f"{where} is another run's, and the manifest does not say that it was reused."
        try:
            gate = Gate(manifest.token_key, lambda: hop.at)  # noqa: B023
            gate.admit(hop.token, run=hop.run or manifest.run, design=hop.design, agent=hop.source).allow_hop(
                hop.target, hop.pattern
            )
        except Denied as denial:
            yield f"{where} was not authorized. {denial}"
