import sys

from dstheory.cli import main

sys.exit(main())
