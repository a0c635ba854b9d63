"""Holding a run's inputs to the schema in its web's brief. A Pydantic model's validators are the web's own code."""

import json
from collections.abc import Collection
from typing import Any

from pydantic import BaseModel, RootModel, ValidationError

from iris_wot.documents import explain
from iris_wot.errors import Invalid, Refusal
from iris_wot.wot.agent.fields import validate_field
from iris_wot.wot.architect.brief import Brief
from iris_wot.wot.design.code import resolve


def admitted(brief: Brief, inputs: dict[str, Any], attached: Collection[str] = ()) -> dict[str, Any]:
    """The inputs as they were sent, and the defaults, so that every member sees the same one of a fresh id or time."""
    if brief.inputs is None:
        return inputs
    try:
        if not isinstance(brief.inputs, str):
            return dict(validate_field(brief.name, "`inputs`", brief.inputs, inputs))
        parsed = resolve(brief.inputs).model_validate_json(json.dumps(inputs), context={"attached": attached})
    except ValidationError as error:
        raise Invalid(f"The inputs do not fit the web:\n{explain(error)}") from error
    except Refusal as error:
        raise Invalid(str(error)) from error
    return inputs if isinstance(parsed, RootModel) else {**inputs, **_defaults(parsed, inputs)}


def _defaults(parsed: BaseModel, inputs: dict[str, Any]) -> dict[str, Any]:
    """Those that read back as themselves. A secret's does not, nor does the None of `days: int = None`."""

    def written(names: set[str]) -> dict[str, Any] | None:
        try:
            own = parsed.model_dump(mode="json", include=names, by_alias=True, warnings=False)
            again = type(parsed).model_validate_json(json.dumps({**inputs, **own}))
        except ValueError:
            return None
        return own if all(getattr(again, name) == getattr(parsed, name) for name in names) else None

    unset = type(parsed).model_fields.keys() - parsed.model_fields_set
    if together := written(unset) if unset else None:
        return together
    return {key: value for name in sorted(unset) for key, value in (written({name}) or {}).items()}
