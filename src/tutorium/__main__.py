from tutorium.cli import main

raise SystemExit(main())
