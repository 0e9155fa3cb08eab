#include <CL/cl.h>

static const char *source_path = "kernels.cl";

static cl_mem floats(cl_context context, size_t count) {
  cl_int status;
  return clCreateBuffer(context, CL_MEM_READ_WRITE, count * sizeof(float), NULL, &status);
}

static void launch(cl_command_queue queue, cl_kernel kernel, size_t count, size_t group) {
  size_t global = (count + group - 1) / group * group;
  clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &group, 0, NULL, NULL);
}

int run(cl_context context, cl_command_queue queue, cl_program program) {
  cl_int status;
  int n = 1000, pitch = 48;
  cl_mem a = floats(context, n), b = floats(context, n), image = floats(context, 4096);
  cl_kernel add = clCreateKernel(program, "add", &status), unguarded = clCreateKernel(program, "unguarded", &status);
  cl_kernel foreign = clCreateKernel(program, "of_another_file", &status);
  if (status != CL_SUCCESS) return 1;
  status = clSetKernelArg(add, 0, sizeof(cl_mem), &a);
  status |= clSetKernelArg(unguarded, 0, sizeof(cl_mem), (void *)&a);
  status |= clSetKernelArg(foreign, 2, sizeof(int), &pitch);
  status |= clSetKernelArg(add, 1, sizeof(cl_mem), &b);
  status |= clSetKernelArg(add, 2, sizeof(int), &n);
  for (int step = 0; step < 100; step++) launch(queue, add, n, 128);
  launch(queue, unguarded, n, 64);
  launch(queue, foreign, n, 32);

  cl_kernel rows = clCreateKernel(program, "rows", NULL);
  size_t global[2] = {64, 8}, local[] = {32, 4};
  cl_uint next = 0;
  clSetKernelArg(rows, next++, sizeof image, &image);
  clSetKernelArg(rows, next++, sizeof pitch, &pitch);
  clSetKernelArg(rows, next++, 128 * sizeof(float), NULL);
  pitch = 64; // too late
  clEnqueueNDRangeKernel(queue, rows, 2, NULL, global, local, 0, NULL, NULL);

  cl_kernel in_place = clCreateKernel(program, "in_place", NULL);
  clSetKernelArg(in_place, 0, sizeof image, &image);
  clSetKernelArg(in_place, 1, sizeof image, &image);
  launch(queue, in_place, 256, 64);

  cl_kernel any_group = clCreateKernel(program, "any_group", NULL);
  clSetKernelArg(any_group, 0, sizeof image, &image);
  return clEnqueueNDRangeKernel(queue, any_group, 1, NULL, global, NULL, 0, NULL, NULL);
}

void run_kept(cl_command_queue queue, cl_program program, cl_kernel *table, int which) {
  cl_kernel kept = table[0] = clCreateKernel(program, "kept", NULL);
  launch(queue, kept, 1, 1);
  launch(queue, table[which], 64, 64);
}
