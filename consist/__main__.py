from consist.cli.main import main

main()
