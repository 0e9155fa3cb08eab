#include <CL/cl.h>
#include <stdio.h>

static cl_kernel create(cl_program program, const char *name) { return clCreateKernel(program, name, NULL); }

void by_name(cl_command_queue queue, cl_program program) {
  size_t global = 256, local = 64;
  clEnqueueNDRangeKernel(queue, create(program, "named"), 1, NULL, &global, &local, 0, NULL, NULL);
}

void by_number(cl_command_queue queue, cl_program program, int number) {
  size_t global = 1, local = 1;
  clEnqueueNDRangeKernel(queue, create(program, "step1"), 1, NULL, &global, &local, 0, NULL, NULL);
  char name[16];
  sprintf(name, "step%d", number);
  global = local = 64;
  clEnqueueNDRangeKernel(queue, create(program, name), 1, NULL, &global, &local, 0, NULL, NULL);
}
