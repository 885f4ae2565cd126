"""Count which classes of word follow which, for the grader's check on word order.

    python scripts/count_word_classes.py

The text is model-written: the course's training passages and the lists in scripts/sentence_roles.
"""

import json
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path

from tutorium.course import load_course
from tutorium.explanation.fluency import COUNTS_FILE, word_classes
from tutorium.explanation.sentences import split_sentences


def main() -> None:
    sentences = [text for row in load_course(split="train") for text in split_sentences(row.text)]
    for path in sorted((Path(__file__).parent / "sentence_roles").glob("*.txt")):
        sentences += path.read_text("utf-8").splitlines()
    followers: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence in sentences:
        for first, second in pairwise(word_classes(sentence)):
            followers[first][second] += 1
    counted = json.dumps({"format": 1, "followers": followers}, sort_keys=True)
    COUNTS_FILE.write_text(counted + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
