"""A file as an import tidies it, with no warehouse."""

import tempfile
from pathlib import Path

from iris_wot.warehouse.catalog import Table
from iris_wot.warehouse.drafting.interview import Blocked, Interview
from iris_wot.warehouse.drafting.tidying import tidy
from iris_wot.warehouse.files.sheets import open_grids
from iris_wot.warehouse.files.tables import read_grids


class Tidy:
    """Either its `question`, or its plain table, which is checked to be what a load of its keys reads."""

    def __init__(self, content, *answers, name="data.csv"):
        interview = Interview(dict(pair.split("=", 1) for pair in answers))
        self.question = self.columns = None
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder) / name).write_bytes(content.encode() if isinstance(content, str) else content)
            try:
                tidied = tidy(open_grids(path, name), interview, lambda done: None)
            except Blocked:
                (self.question,) = interview.questions
                return
            self.columns = {each.heading: each.values.take(each.codes).to_pylist() for each in tidied.survey.columns}
            declared = {f"c{at}": {"type": "text", "header": heading} for at, heading in enumerate(self.columns)}
            table = Table.model_validate({**tidied.table, "columns": declared})
            batches = list(read_grids(table, open_grids(path, name, sheets=[g.sheet for g in tidied.grids if g.sheet])))
        loaded = [
            [cell or "" for batch in batches for cell in batch.columns[at].to_pylist()] for at in range(len(declared))
        ]
        assert loaded == list(self.columns.values())
        self.table, self.reconciled, self.told = tidied.table, tidied.reconciled, "\n".join(interview.assumptions)
        self.lines = tidied.survey.lines.tolist()

    @property
    def rows(self):
        assert self.columns, self.question
        return [",".join(row) for row in (self.columns, *zip(*self.columns.values(), strict=True))]

    @property
    def choices(self):
        return [choice["value"] for choice in self.question["choices"]]
