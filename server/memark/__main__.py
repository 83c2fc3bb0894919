"""The `memark` command."""

import gc
import sys

from memark.store.programs import ignore_working_folder


def main() -> None:
    ignore_working_folder()
    if sys.argv[1:2] == ["hook"]:
        # It runs on every prompt, and click's exit code for bad usage would block that prompt.
        gc.disable()
        from memark.hook.main import run as run_hook

        run_hook(sys.argv[2:])

    from memark.cli.main import run

    run()


if __name__ == "__main__":
    main()
