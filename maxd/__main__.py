from maxd.cli.main import main

main(prog_name="maxd")
