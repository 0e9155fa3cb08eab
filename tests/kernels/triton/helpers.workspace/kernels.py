import triton
import triton.language as tl

from common import WIDTH, read_row


@triton.jit
def copy_rows(x, out):  # kernel: count=1 grid=16,1,1 block=128,1,1 complete=true race_free=yes
    row = read_row(x, tl.program_id(0))
    tl.store(out + tl.program_id(0) * WIDTH + tl.arange(0, WIDTH), row)  # store: size=4
