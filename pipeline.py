"""`python pipeline.py ...` is the `oddsreport` command."""

from reporting.cli import main

if __name__ == "__main__":
    main()
