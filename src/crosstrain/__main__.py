from crosstrain.cli.main import main

main()
