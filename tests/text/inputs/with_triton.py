"""Prints the IR of a softmax kernel, as Triton compiles it for `cuda` or `hip`."""

import sys

import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource

TARGETS = {"cuda": GPUTarget("cuda", 80, 32), "hip": GPUTarget("hip", "gfx90a", 64)}


@triton.jit
def softmax(
    source: tl.tensor, result: tl.tensor, count: tl.tensor, WIDTH: tl.constexpr
) -> None:
    places = tl.program_id(0) * count + tl.arange(0, WIDTH)
    inside = tl.arange(0, WIDTH) < count
    row = tl.load(source + places, mask=inside, other=-float("inf"))
    powers = tl.exp(row - tl.max(row, axis=0))
    tl.store(result + places, powers / tl.sum(powers, axis=0), mask=inside)


signature = {"source": "*fp32", "result": "*fp32", "count": "i32", "WIDTH": "constexpr"}
kernel = ASTSource(softmax, signature, constexprs={"WIDTH": 512})
print(triton.compile(kernel, target=TARGETS[sys.argv[1]]).asm["llir"])
