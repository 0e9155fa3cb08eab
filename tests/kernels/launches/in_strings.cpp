#include <CL/cl.h>

const char *adjacent = "#define STEP \\\n"
                       "  2 // a comment ends at its escape\n"
                       "__kernel void spread(__global float *out) {\n" // kernel: complete=true block=64,1,1 race_free=yes
                       "\tout[get_global_id(0) * STEP] = '\\0';\n" // store out: stride=8; warning: uncoalesced
                       "}\n";

const char *raw = R"CL(__kernel void collide(__global int *out) { out[get_local_id(0) / 2] = get_local_id(0); })CL"; // error: race

const char *metal = "kernel void other(device float *out [[buffer(0)]], uint id [[thread_position_in_grid]]) {}";

void run(cl_program program, cl_command_queue queue, cl_mem out, size_t global) {
  size_t local = 64;
  cl_kernel kernel = clCreateKernel(program, "spread", NULL);
  clSetKernelArg(kernel, 0, sizeof(cl_mem), &out);
  clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL);
}
