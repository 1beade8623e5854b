"""Fuzzes one parser with atheris, which runs on Linux and macOS.

    pip install atheris
    python fuzz/run.py position -max_total_time=600

Further flags go to libFuzzer. The corpus and any input that fails are kept under build/fuzz/. Once a fault is fixed,
add its input to fuzz/inputs.py, which the tests replay.
"""

import argparse
import sys
from pathlib import Path

import atheris
from inputs import INPUTS, WORDS

WORK = Path(__file__).resolve().parent.parent / "build" / "fuzz"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("target", choices=INPUTS)
    args, flags = parser.parse_known_args()

    with atheris.instrument_imports(include=["tablic", "tablic_core"]):
        from targets import TARGETS

        # Running each input once also instruments the modules that load on first use.
        for data in INPUTS[args.target]:
            TARGETS[args.target](data)

    folder = WORK / args.target
    corpus, dictionary = folder / "corpus", folder / "words.dict"
    corpus.mkdir(parents=True, exist_ok=True)
    for number, data in enumerate(INPUTS[args.target]):
        (corpus / f"input-{number}").write_bytes(data)
    escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in WORDS)
    dictionary.write_text("".join(f'"{word}"\n' for word in escaped))

    defaults = [f"-dict={dictionary}", f"-artifact_prefix={folder}/", "-timeout=10", "-print_final_stats=1"]
    atheris.Setup([sys.argv[0], *defaults, *flags, str(corpus)], TARGETS[args.target])
    atheris.Fuzz()


if __name__ == "__main__":
    main()
