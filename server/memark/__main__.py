"""The `memark` command."""


def main() -> None:
    from memark.cli.main import run

    run()


if __name__ == "__main__":
    main()
