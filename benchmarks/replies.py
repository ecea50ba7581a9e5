"""The reader's time on tangled replies of 1 MB, beside the same at a quarter of the size."""

import time

from environment.builtin import registry_of
from environment.core.models import ResetParams

UNITS = [
    *(
        "Let me think. ",
        "</think>",
        "<think>a</think>",
        "{}",
        '{"a": 1}</think>',
        '{"',
        "{/*</think>",
    ),
    *(
        '{"a": [1,',
        "<answer>",
        "\\boxed{",
        "<function=act>",
        "<tool_call>act<",
        "allocate(a=",
        "1,",
    ),
    *('"a", ', "<a>", "```", " ", "<|tool_call_begin|>a<b>", "a:", "\n", "<parameter=a>", "[ "),
]
# These are repeated nearly to the limit on objects.
REPEATED = ("{/*}", "{#}", "{'a}", '{a:<|"|>}', "<function=a></function>")
OPENINGS = ("", '{"verify": [', "<function=allocate>", *REPEATED)
MEGABYTE = 1_000_000


def main() -> None:
    case = registry_of().reset(ResetParams(task_id="hard", seed=0)).case

    def seconds(opening: str, unit: str, size: int) -> float:
        times = size // 1_001 if opening in REPEATED else 1
        reply = opening * times + unit * (size // len(unit)) + "</function>"
        began = time.process_time()
        case.read(reply)
        return time.process_time() - began

    rows = [
        (seconds(opening, unit, MEGABYTE), seconds(opening, unit, MEGABYTE // 4), opening + unit)
        for opening in OPENINGS
        for unit in UNITS
    ]
    for whole, quarter, text in sorted(rows, reverse=True)[:8]:
        print(f"{text!r:40} {whole:.2f} s, {whole / quarter:.1f} times a quarter's")
    print(f"1 MB of </think>: {seconds('', '</think>', MEGABYTE):.2f} s")


if __name__ == "__main__":
    main()
