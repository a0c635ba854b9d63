from iris_wot.cli.main import main

main()
