"""For `uvicorn server.app:app --port 7860`. The TUTORIUM_* variables configure it."""

import sys

from tutorium import cli
from tutorium.server import create_app

app = create_app()


def main() -> int:
    return cli.main(["serve", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
