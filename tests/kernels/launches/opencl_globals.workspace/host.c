#include <CL/cl.h>
#include <stdio.h>

static cl_kernel fill = NULL, rows, changing;

void set_up(cl_program program, cl_device_id device, int depth, int other) {
  char options[64];
  sprintf(options, "-DPITCH=48 -D TILE=64 -DDEPTH=%d", depth);
  clBuildProgram(program, 1, &device, other ? "-DDEPTH=4 -DTILE=64 -DSTEP=1" : "-DSTEP=2", NULL, NULL);
  printf("built %s", "kernels.cl");
  fill = clCreateKernel(program, "fill", NULL);
  rows = clCreateKernel(program, "rows", NULL);
  changing = clCreateKernel(program, "first_choice", NULL);
  if (other) changing = clCreateKernel(program, "second_choice", NULL);
}

void run(cl_command_queue queue, cl_mem buffer) {
  size_t global = 256, local = 64;
  clSetKernelArg(fill, 0, sizeof buffer, &buffer);
  clEnqueueNDRangeKernel(queue, fill, 1, NULL, &global, &local, 0, NULL, NULL);
  clSetKernelArg(rows, 0, sizeof buffer, &buffer);
  clEnqueueNDRangeKernel(queue, rows, 1, NULL, &global, &local, 0, NULL, NULL);
}

void run_either(cl_command_queue queue) {
  size_t global = 96, local = 96;
  clEnqueueNDRangeKernel(queue, changing, 1, NULL, &global, &local, 0, NULL, NULL);
}
