"""Holding a produced value to its field's schema. What passes is plain JSON."""

import json
from collections.abc import Mapping
from itertools import islice
from typing import Any

from pydantic import ValidationError
from pydantic_core import PydanticSerializationError, to_jsonable_python

from iris_wot.documents import explain
from iris_wot.errors import Invalid, Refusal
from iris_wot.wot.design.code import resolve

MAX_FIELD_BYTES = 32_000_000


def validate_field(agent: str, name: str, schema: str | Mapping[str, Any], value: Any) -> Any:
    try:
        if isinstance(schema, str):
            value = resolve(schema).model_validate(value).model_dump(mode="json")
        else:
            value = to_jsonable_python(value)
            if faults := misfits(schema, value):
                raise Refusal("\n".join([f"{name} does not fit its schema:", *faults]))
        size = len(json.dumps(value, allow_nan=False, ensure_ascii=False).encode())
    except ValidationError as error:
        raise Refusal(f"{name} does not fit its schema:\n{explain(error)}") from error
    except (ValueError, PydanticSerializationError) as error:
        raise Refusal(f"{name} is not plain JSON: {error}. Write null for a number that is not available.") from error
    if size > MAX_FIELD_BYTES:
        # No second try would be smaller, so this is no Refusal.
        raise Invalid(f"{agent} produced {size:,} bytes for {name}, over the limit of {MAX_FIELD_BYTES:,} for a field.")
    return value


def schema_of(schema: str | Mapping[str, Any]) -> dict[str, Any]:
    return dict(resolve(schema).model_json_schema() if isinstance(schema, str) else schema)


def misfits(schema: Mapping[str, Any], value: Any, *, any_draft: bool = False) -> list[str]:
    """The first ten, as lines. With `any_draft`, the schema's `$schema` says which draft it follows."""
    from jsonschema import Draft202012Validator, validators
    from referencing import Registry

    draft = validators.validator_for(schema, Draft202012Validator) if any_draft else Draft202012Validator
    # An empty registry, so that a `$ref` is never fetched from the network.
    errors = draft(schema, registry=Registry()).iter_errors(value)
    return [f"- {error.json_path}: {_unmet(error)[:300]}" for error in islice(errors, 10)]


def _unmet(error: Any) -> str:
    """Never quotes the value: a tool may have built it from what its model may not see, and the model reads this."""
    if error.validator in ("required", "dependentRequired"):
        return str(error.message)
    if error.validator is None:
        return "nothing is allowed here"
    return f"it must meet {json.dumps({error.validator: error.validator_value}, ensure_ascii=False, default=str)}"
