"""Time and memory of `tutorium ingest`, against bare text extraction plus embedding.

python -m benchmarks.ingest DATA [--times N] [--passages 10000]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

# Tutorium and the parsers are imported late: a child's peak memory starts from its parent's.
BOOK = "scientific_python_lectures.pdf"
PEER = """
import sys, pypdfium2
from tutorium.explanation.backends import load_models
pages = [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(sys.argv[1])]
load_models().embedder.embed([text for text in pages if text.strip()])
"""
EPOCH = """
import sys
from tutorium.teaching import Passages, TeachingEpisode
passages = Passages(sys.argv[1])
for seed in range(len(passages)):
    TeachingEpisode(passages, seed)
"""
LESSONS = """
import sys
from tutorium.lesson import LessonEpisode, Lessons
lessons = Lessons(sys.argv[1])
for seed in range(100):
    episode = LessonEpisode(lessons, seed)
    topic = episode.observation()["topics"][0]
    episode.choose({**topic, "activity_type": 1, "difficulty": 0, "strategy": 0})
for excerpt in lessons.excerpts:
    pass
"""
FOR_TRL = """
import sys
from tutorium.integrations.trl import teaching_dataset
for row in teaching_dataset(sys.argv[1]):
    pass
"""
AS_LIST = """
import sys
from tutorium.course import load_course
from tutorium.teaching import Passages, TeachingEpisode
load_course(sys.argv[1])
"""


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.cpu_seconds:.1f} CPU s, {self.megabytes:.0f} MB"


def measure(*arguments: object) -> Cost:
    """A whole Python process, with its imports."""
    start = time.perf_counter()
    command = [sys.executable, *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: {command}")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak / 1e6)


def measure_ingest(path: Path, scratch: Path) -> Cost:
    import pypdfium2

    from tutorium.course import load_course

    cost = measure("-m", "tutorium", "ingest", path, "--out", scratch / "course.jsonl")
    excerpts = len(load_course(scratch / "course.jsonl"))
    print(f"ingest, {len(pypdfium2.PdfDocument(path))} pages, {excerpts} excerpts: {cost}")
    return cost


def repeat(book: Path, times: int, path: Path) -> None:
    import pypdfium2

    longer = pypdfium2.PdfDocument.new()
    for _ in range(times):
        longer.import_pages(pypdfium2.PdfDocument(book))
    longer.save(path)


def report_speed(book: Path, times: int) -> None:
    peer = measure("-c", PEER, book)
    print(f"extraction plus one embedding a page: {peer}")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        once = measure_ingest(book, scratch)
        repeat(book, times, scratch / "longer.pdf")
        longer = measure_ingest(scratch / "longer.pdf", scratch)
    print(
        f"time against the peer: {once.seconds / peer.seconds:.2f} "
        f"(CPU {once.cpu_seconds / peer.cpu_seconds:.2f}); target at most 3"
    )
    print(f"memory: {once.megabytes:.0f} MB; target at most 1,500")
    print(
        f"at {times} times the size: time x{longer.seconds / once.seconds:.1f} "
        f"(CPU x{longer.cpu_seconds / once.cpu_seconds:.1f}), "
        f"memory x{longer.megabytes / once.megabytes:.1f}; target at most x{times} each"
    )


def report_many_passages(data: Path, most: int) -> None:
    """Each passage is a real paragraph with a number of its own. `load_course` is the peer."""
    lines = (data / "explanations" / "paragraphs.jsonl").read_text(encoding="utf-8").splitlines()
    texts = [json.loads(line)["text"] for line in lines]
    costs = []
    with tempfile.TemporaryDirectory() as folder:
        for count in (most // 10, most):
            source, course = Path(folder, f"{count}.jsonl"), Path(folder, f"course-{count}.jsonl")
            with source.open("w") as file:
                for number in range(count):
                    text = f"{texts[number % len(texts)]} This is passage {number}."
                    print(json.dumps({"text": text, "topic": f"topic {number % 25}"}), file=file)
            jobs = {
                "ingest": ("-m", "tutorium", "ingest", source, "--out", course),
                "one epoch of episodes": ("-c", EPOCH, course),
                "lessons": ("-c", LESSONS, course),
                "one epoch of TRL's dataset": ("-c", FOR_TRL, course),
                "the course as a list": ("-c", AS_LIST, course),
            }
            costs.append({name: measure(*job) for name, job in jobs.items()})
    for name, few in costs[0].items():
        many = costs[1][name]
        print(
            f"{name}: {most // 10:,} passages {few}; {most:,} passages {many}; "
            f"memory x{many.megabytes / few.megabytes:.2f}"
        )


def report_excerpts(folder: Path) -> None:
    from tutorium.course import ingest
    from tutorium.course.cutting import MAX_WORDS, MIN_WORDS

    ingestion = ingest(folder)
    for result in ingestion.files:
        print(f"{result.file}: {result.error or len(result.excerpts)}")
    lengths = [len(excerpt.text.split()) for excerpt in ingestion.excerpts]
    fitting = sum(MIN_WORDS <= length <= MAX_WORDS for length in lengths)
    concepts = sum(len(excerpt.concepts or ()) for excerpt in ingestion.excerpts)
    print(
        f"{fitting} of {len(lengths)} excerpts have {MIN_WORDS} to {MAX_WORDS} words "
        f"({min(lengths)} to {max(lengths)} in all)"
    )
    print(f"concepts an excerpt: {concepts / len(lengths):.1f}; target at most 12")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds documents/")
    parser.add_argument("--times", type=int, default=10, help="the size of the longer PDF")
    parser.add_argument("--passages", type=int, help="measure only memory, with this many")
    options = parser.parse_args()
    if options.passages:
        report_many_passages(options.data, options.passages)
        return
    report_speed(options.data / "documents" / BOOK, options.times)
    report_excerpts(options.data / "documents")


if __name__ == "__main__":
    main()
