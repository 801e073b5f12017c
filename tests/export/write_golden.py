"""Records an export and its answers: `python -m tests.export.write_golden`.

Run it once for each new export format, with a new `exports.GOLDEN`.
"""

import json
import pathlib
import shutil
import tempfile

from tests.export import exports

TEXTS = {
    "premise": ["A dog runs in the park.", "Zyzzyva isn't ÉTÉ", ""],
    "hypothesis": ["An animal runs.", "zyzzyva", "A cat"],
}
IDS = {"premise_ids": [[3, 9, 70], [4, 0, 0]], "hypothesis_ids": [[9], [2]]}


def main():
    exports.GOLDEN.mkdir()
    with tempfile.TemporaryDirectory() as folder:
        export = exports.make("deiste", pathlib.Path(folder))
        recorded = {}
        for name in sorted(export.loaded.signatures):
            inputs = IDS if name == "token_ids" else TEXTS
            outputs = exports.as_lists(export.loaded.run(name, inputs))
            recorded[name] = {"inputs": inputs, "outputs": outputs}
        shutil.make_archive(exports.GOLDEN / "export", "zip", export.folder)
    (exports.GOLDEN / "outputs.json").write_text(
        json.dumps(recorded, sort_keys=True) + "\n", encoding="utf-8"
    )


if __name__ == "__main__":
    main()
