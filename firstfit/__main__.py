"""`python -m firstfit` is the `firstfit` command."""

from firstfit.commands import main

if __name__ == "__main__":
    main()
