#include <CL/opencl.hpp>
#include <vector>

int main() {
  std::vector<cl::Device> devices;
  cl::Context context(CL_DEVICE_TYPE_GPU);
  cl::Program program(context, read_file("kernels.cl"));
  program.build(devices, "-DPITCH=48");
  cl::CommandQueue queue(context, devices[0]);
  const int n = 1000;
  std::vector<float> data(n);
  cl::Buffer a(context, CL_MEM_READ_WRITE, n * sizeof(float)), image(context, CL_MEM_READ_WRITE, 1 << 20);
  queue.enqueueWriteBuffer(a, CL_TRUE, 0, n * sizeof(float), data.data());

  cl::Kernel guarded(program, "guarded"), unguarded = cl::Kernel(program, "unguarded");
  guarded.setArg(0, a);
  unguarded.setArg(0, a);
  guarded.setArg(1, n);
  queue.enqueueNDRangeKernel(guarded, cl::NullRange, cl::NDRange(1024), cl::NDRange(128));
  queue.enqueueNDRangeKernel(unguarded, cl::NullRange, cl::NDRange(1024), cl::NDRange(64));

  const char *name = "rows";
  cl::Kernel rows(program, name);
  rows.setArg(0, image);
  rows.setArg(1, cl::Local(512));
  queue.enqueueNDRangeKernel(rows, cl::NullRange, cl::NDRange(64, 8), cl::NDRange(32, 4));
  queue.finish();
}
