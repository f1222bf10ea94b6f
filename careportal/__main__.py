from careportal.cli import main

main()
