"""The model of tensors gives what PyTorch gave for each chain of data/tensor-chains.txt."""

import re
from pathlib import Path

from tests.scratch import ScratchTest

TABLE = Path(__file__).with_name("data") / "tensor-chains.txt"
AXES = range(5)
CHAINS_PER_FILE = 250
OPENING = f"""#include <torch/extension.h>
using torch::kFloat, torch::kDouble, torch::kHalf;
constexpr auto Contiguous = torch::MemoryFormat::Contiguous, ChannelsLast = torch::MemoryFormat::ChannelsLast, ChannelsLast3d = torch::MemoryFormat::ChannelsLast3d;
#define cuda torch::device(torch::kCUDA)
#define AXIS(at) at < t.dim() ? t.size(at) : -1, at < t.dim() ? t.stride(at) : -1
#define SHOW(chain) show<<<1, 1>>>(chain, first, t.data_ptr(), int(t.is_contiguous()), {", ".join(f"AXIS({at})" for at in AXES)})
__global__ void show(int chain, void *first, void *data, int isContiguous, {", ".join(f"long size{at}, long stride{at}" for at in AXES)}) {{}}
"""


def facts_in(launch):
    """The number of a launch's chain, and its line of the table from the sizes on."""
    given = dict(re.findall(r"argument (\w+) = (.*)", launch))
    buffer, _, offset = given["data"].partition(" + ")
    storage = re.search(rf"{re.escape(buffer)} .*in global memory, (\d+) bytes", launch)
    axes = [at for at in AXES if given[f"size{at}"] != "-1"]
    return int(given["chain"]), [
        ",".join(given[f"size{at}"] for at in axes),
        ",".join(given[f"stride{at}"] for at in axes),
        offset,
        storage and storage[1],
        str(int(given["first"].startswith(buffer + " "))),
        given["isContiguous"],
    ]


class Tensors(ScratchTest):
    def test_sizes_strides_and_storage_are_pytorchs(self):
        rows = [line.split("|") for line in TABLE.read_text().splitlines()[1:]]
        functions = [
            f"void chain{number}() {{ auto made = torch::empty({start}); void *first = made.data_ptr();"
            f" torch::Tensor t = made{steps}; SHOW({number}); }}\n"
            for number, (start, steps, *_) in enumerate(rows)
        ]
        for first in range(0, len(rows), CHAINS_PER_FILE):
            self.write(
                f"{first}/chains.cu", OPENING + "".join(functions[first : first + CHAINS_PER_FILE])
            )
        dump = self.lint("--dump", "launches", ".").out
        found = dict(map(facts_in, dump.split("launch of show")[1:]))
        wrong = [
            (row, found.get(number))
            for number, row in enumerate(rows)
            if found.get(number) != row[2:]
        ]
        self.assertEqual((len(wrong), wrong[:5]), (0, []))
