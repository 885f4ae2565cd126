"""What can be chosen about the reader. These are the grader's options of the same names."""

from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from tutorium.core.options import File, Flag, Options
from tutorium.explanation.options import GraderOptions

if TYPE_CHECKING:
    from tutorium.dialogue.reader.reader import Reader

_HELP = {name: field.description for name, field in GraderOptions.model_fields.items()}


class ReaderOptions(Options):
    models: Annotated[File, Flag("FOLDER")] = Field(None, description=_HELP["models"])
    threads: int | None = Field(None, ge=1, description=_HELP["threads"])
    judge: Annotated[str | None, Flag("MODEL")] = Field(None, description=_HELP["judge"])
    judge_url: Annotated[str | None, Flag("URL")] = Field(None, description=_HELP["judge_url"])

    def reader(self) -> "Reader":
        from tutorium.dialogue.reader.reader import Reader

        return Reader(
            judge=self.judge, judge_url=self.judge_url, folder=self.models, threads=self.threads
        )
