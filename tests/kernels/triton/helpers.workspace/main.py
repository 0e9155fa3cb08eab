import torch

from kernels import copy_rows

x = torch.randn(16, 256).half()
copy_rows[x.shape[0],](x, torch.empty_like(x))
