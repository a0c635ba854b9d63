"""A file that came with a request. The run's inputs describe it, and the ledger holds its bytes."""

from pydantic import ConfigDict, ValidationInfo, field_validator

from iris_wot.documents import Record


class File(Record):
    """An attachment. Send it as {"filename": NAME, "base64": CONTENT}."""

    model_config = ConfigDict(defer_build=False, json_schema_extra={"format": "attachment"})

    filename: str
    size: int
    sha256: str

    @field_validator("sha256")
    @classmethod
    def _attached(cls, sha256: str, info: ValidationInfo) -> str:
        """At the door, `attached` is the hashes of what the request brought."""
        if isinstance(info.context, dict) and sha256 not in info.context.get("attached", (sha256,)):
            raise ValueError('no such file was attached; send {"filename": NAME, "base64": CONTENT}')
        return sha256
