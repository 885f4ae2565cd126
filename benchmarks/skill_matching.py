"""How often `tutorium ingest --curriculum` gives a textbook passage the right skill.

python -m benchmarks.skill_matching DATA

Nothing was tuned on either list of labels.
"""

import argparse
from pathlib import Path

import numpy as np
import yaml

from tutorium.course import load_course
from tutorium.course.matching import NO_SKILL, SkillMatcher
from tutorium.student import Curriculum, load_curriculum


def report(name, curriculum, passages, labels):
    matcher, rows = SkillMatcher(curriculum), []
    for passage in passages:
        matcher.labelled(passage)
        match, short = matcher.matches[-1], passage.id.removeprefix("dev-")
        allowed = [skill for skill, ids in labels.items() if short in ids] or [NO_SKILL]
        rows.append(((match.skill or NO_SKILL) in allowed, allowed != [NO_SKILL], match.doubtful))
    right, has_skill, marked = np.transpose(rows)
    print(f"{name}, {len(curriculum.topics)} skills:")
    for label, part in (
        ("all", np.ones_like(right)),
        ("with a skill", has_skill),
        ("with none", ~has_skill),
        ("not marked for review", ~marked),
    ):
        print(f"  {label}: {right[part].sum()} right of {part.sum()}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds explanations/{passages,paragraphs}.jsonl")
    folder = parser.parse_args().data / "explanations"
    labels = yaml.safe_load(Path(__file__).with_name("skill_labels.yaml").read_text())

    skills = tuple(skill for skill in labels["passages"] if skill != NO_SKILL)
    passages = load_course(folder / "passages.jsonl")
    report("passages", Curriculum(subjects={"course": skills}), passages, labels["passages"])
    drawn = set().union(*labels["paragraphs"].values())
    paragraphs = [each for each in load_course(folder / "paragraphs.jsonl") if each.id in drawn]
    report("paragraphs", load_curriculum(), paragraphs, labels["paragraphs"])


if __name__ == "__main__":
    main()
