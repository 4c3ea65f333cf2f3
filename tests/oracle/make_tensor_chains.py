"""Runs random chains of operations in PyTorch, and prints the table of data/tensor-chains.txt.

    make_tensor_chains.py FIRST_SEED COUNT

A line has a chain in C++, and of its result: the sizes, the strides, the offset in bytes, the bytes
of its storage, whether that is the first tensor's, and whether it is contiguous.
"""

import random
import sys

import torch

TYPES = {"kFloat": torch.float32, "kDouble": torch.float64, "kHalf": torch.float16}
FORMATS = {
    "Contiguous": torch.contiguous_format,
    "ChannelsLast": torch.channels_last,
    "ChannelsLast3d": torch.channels_last_3d,
}
MOST_AXES = 5


def braced(numbers):
    return "{" + ",".join(map(str, numbers)) + "}"


class Chain:
    def __init__(self, seed):
        self.random = random.Random(seed)
        sizes = [self.random.choice((1, 2, 3, 4, 6)) for _ in range(self.random.randint(1, 5))]
        layout = self.layout(len(sizes))
        self.first = self.tensor = torch.empty(sizes, memory_format=FORMATS[layout])
        self.start = f"{braced(sizes)},cuda,{layout}"
        self.text = ""
        for _ in range(self.random.randint(1, 6)):
            text, action = self.random.choice(self.steps())
            # On an alias first, since a step in place cannot be taken back.
            try:
                tried = action(self.tensor.detach())
            except (RuntimeError, IndexError):
                continue
            if 0 < tried.dim() <= MOST_AXES and tried.numel() > 0:
                self.text += text
                self.tensor = action(self.tensor)

    def layout(self, rank):
        return self.random.choice(
            ["Contiguous", *{4: ["ChannelsLast"], 5: ["ChannelsLast3d"]}.get(rank, [])]
        )

    def shape(self):
        """Another way to split the elements, perhaps with one size left to infer."""
        sizes, left = [], self.tensor.numel()
        for _ in range(self.random.randint(0, 3)):
            sizes.append(self.random.choice([each for each in range(1, 13) if left % each == 0]))
            left //= sizes[-1]
        sizes.append(self.random.choice((left, -1)))
        self.random.shuffle(sizes)
        return sizes

    def steps(self):
        pick, sizes = self.random, list(self.tensor.shape)
        rank = len(sizes)
        axis, other = (pick.randrange(-rank, rank) for _ in range(2))
        start = pick.randrange(-sizes[axis], sizes[axis])
        wider = [pick.choice((1, 3)) for _ in range(pick.randint(0, 1))]
        wider += [pick.choice((-1, 4 if size == 1 else size)) for size in sizes]
        layout, kind = self.layout(rank), pick.choice(list(TYPES))

        def method(name, *given):
            listed = ",".join(
                braced(each) if isinstance(each, list) else str(each) for each in given
            )
            return f".{name}({listed})", lambda tensor: getattr(tensor, name)(*given)

        def sliced(end, step):
            text = f".slice({axis},{start},{end},{step})"
            return text, lambda tensor: torch.ops.aten.slice(tensor, axis, start, end, step)

        def in_format(name):
            return f".{name}({layout})", lambda tensor: getattr(tensor, name)(
                memory_format=FORMATS[layout]
            )

        return [
            method(
                pick.choice(("transpose", "transpose_", "swapaxes", "swapaxes_", "movedim")),
                axis,
                other,
            ),
            method("permute", pick.sample(range(rank), rank)),
            method(pick.choice(("t", "t_", "squeeze", "squeeze_", "flatten"))),
            method("narrow", axis, start, pick.randint(1, sizes[axis])),
            method("select", axis, start),
            (f"[{start}]", lambda tensor: tensor[start]),
            sliced(pick.randint(-3, 8), pick.choice((1, 1, 2, 3))),
            method(pick.choice(("unsqueeze", "unsqueeze_", "squeeze", "squeeze_")), axis),
            method("expand", wider),
            method("view", self.shape()),
            method("reshape", self.shape()),
            method("flatten", axis, other),
            method(pick.choice(("clone", "contiguous"))),
            in_format(pick.choice(("clone", "contiguous"))),
            (f".to({kind})", lambda tensor: tensor.to(TYPES[kind])),
        ]

    def line(self):
        tensor, storage = self.tensor, self.tensor.untyped_storage()
        facts = (
            self.start,
            self.text,
            ",".join(map(str, tensor.shape)),
            ",".join(map(str, tensor.stride())),
            tensor.storage_offset() * tensor.element_size(),
            storage.nbytes(),
            int(storage.data_ptr() == self.first.untyped_storage().data_ptr()),
            int(tensor.is_contiguous()),
        )
        return "|".join(map(str, facts))


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    print(f"# make_tensor_chains.py {first} {count}, with PyTorch {torch.__version__}")
    for seed in range(first, first + count):
        print(Chain(seed).line())
