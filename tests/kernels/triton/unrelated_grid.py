import torch
import triton
import triton.language as tl


# The grid comes from one tensor and the strides from another, whose shapes the caller keeps equal.
@triton.jit
def fill(out, batch_stride, head_stride, CHUNK: tl.constexpr):  # kernel: race_free=unknown
    start = tl.program_id(0) * batch_stride + tl.program_id(1) * head_stride
    tl.store(out + start + tl.arange(0, CHUNK), tl.program_id(0))


def run(model):
    out = torch.zeros(4, 32, 2048, device="cuda")
    fill[(model.shape[0], model.shape[1])](out, out.stride(0), out.stride(1), 2048)
