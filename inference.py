"""Play the tasks with a hosted model or a baseline tutor. See docs/server.md."""

import sys

from tutorium.submission.inference import main

if __name__ == "__main__":
    sys.exit(main())
