"""Make nine checks of this checkout and its server. See docs/server.md."""

import sys
from pathlib import Path

from tutorium.submission.validation import main

if __name__ == "__main__":
    sys.exit(main(Path(__file__).parent))
