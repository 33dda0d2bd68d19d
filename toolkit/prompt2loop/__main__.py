import sys

from prompt2loop.cli import main

sys.exit(main())
