import torch

from kernels import clear, gram


def run_clear():
    clear[(16,)](torch.empty(4096), BLOCK=256, num_warps=2)


def run_gram():
    gram[(1,)](torch.empty(32, 16), torch.empty(32, 32), DEPTH=16, num_warps=8)
