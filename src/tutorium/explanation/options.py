"""What can be chosen about the grader. Every command, trainer and the server take these fields."""

from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from tutorium.core.options import File, Flag, Options

if TYPE_CHECKING:
    from tutorium.explanation.grader import Grader


class GraderOptions(Options):
    models: Annotated[File, Flag("FOLDER")] = Field(
        None, description="default: TUTORIUM_MODELS, or the Hugging Face cache"
    )
    nli: Annotated[str | None, Flag("MODEL")] = Field(
        None,
        description="large (default), base (quicker), or with the torch extra any NLI model's name",
    )
    device: str | None = Field(None, description="run the models on torch: auto, cpu, cuda, ...")
    threads: int | None = Field(
        None, ge=1, description="default: OMP_NUM_THREADS, or the cores, up to 8"
    )
    judge: Annotated[str | None, Flag("MODEL")] = Field(
        None, description="a hosted model that judges truth; its key is TUTORIUM_JUDGE_KEY"
    )
    judge_url: Annotated[str | None, Flag("URL")] = Field(
        None, description="the judge's OpenAI-compatible endpoint, which gets every answer"
    )

    def grader(self) -> "Grader":
        from tutorium.explanation.grader import Grader

        return Grader(
            folder=self.models,
            **self.model_dump(include={*GraderOptions.model_fields} - {"models"}),
        )
