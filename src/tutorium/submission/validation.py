"""`validate.py`: check a checkout and its server before they are submitted or deployed."""

import argparse
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

import httpx
from uvicorn.importer import import_from_string

from tutorium.core.wire import SESSION_HEADER
from tutorium.errors import InputError
from tutorium.integrations.openenv.client import connect
from tutorium.server.running import serving
from tutorium.submission.checks import CHECKS, CheckError, Submission
from tutorium.support.terminal import text_only


@text_only()
def main(root: Path, argv: Sequence[str] | None = None) -> int:
    """0 if every check passes, 1 if one fails, and 2 for bad input."""
    parser = argparse.ArgumentParser(prog="validate.py", description=__doc__, allow_abbrev=False)
    parser.add_argument("--url", help="a running server; by default server.app:app is started")
    options = parser.parse_args(argv)
    passed = 0
    try:
        with ExitStack() as stack:
            url = options.url or stack.enter_context(serving(import_from_string("server.app:app")))
            submission = Submission(root, stack.enter_context(connect(url, timeout=60.0)))
            for check in CHECKS:
                problem = problem_in(submission, check)
                passed += problem is None
                verdict = "PASS" if problem is None else "FAIL"
                print(f"[{verdict}] {check.__name__}: {problem or check.__doc__}", flush=True)
    except InputError as error:
        print(f"validate.py: {error}", file=sys.stderr)
        return 2
    print(f"{passed}/{len(CHECKS)} checks passed")
    return 0 if passed == len(CHECKS) else 1


def problem_in(submission: Submission, check: Callable[[Submission], None]) -> str | None:
    """Run `check` in a private session, so that a live server's shared episode is left alone."""
    headers = submission.http.headers
    try:
        headers[SESSION_HEADER] = submission.call("POST", "/sessions")["session_id"]
        check(submission)
    except CheckError as error:
        return str(error)
    except Exception as error:  # an answer or a file of the wrong shape fails this check alone
        return " ".join(f"{type(error).__name__}: {error}".split())
    finally:
        if session_id := headers.pop(SESSION_HEADER, None):
            with suppress(httpx.HTTPError):
                submission.http.delete(f"/sessions/{session_id}")
    return None
