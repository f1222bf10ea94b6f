#!/usr/bin/env python
from careportal.cli import main

if __name__ == "__main__":
    main()
