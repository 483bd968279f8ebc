from wekabridge.cli import main

main()
