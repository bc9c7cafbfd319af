/* Runs one kernel of a SPIR-V module on the CPU. It is a program of its own because PoCL brings
 * another LLVM, and because a wrong kernel can crash.
 *
 * Usage: opencl_run MODULE KERNEL ITEMS GROUP [buffer FILE | scalar FILE]...
 * The file of each buffer is rewritten with what the kernel leaves there. */

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  const char *path;
  char *bytes;
  size_t size;
  cl_mem buffer;
} File;

static void need(int holds, const char *what) {
  if (!holds) {
    fprintf(stderr, "failed: %s\n", what);
    exit(1);
  }
}

static cl_int status;

#define CHECK(call) need((call) == CL_SUCCESS, #call)
#define CREATE(type, name, function, ...)                                                          \
  type name = function(__VA_ARGS__, &status);                                                      \
  need(status == CL_SUCCESS, #function)

static File load(const char *path) {
  FILE *stream = fopen(path, "rb");
  need(stream && fseek(stream, 0, SEEK_END) == 0, path);
  File file = {.path = path, .size = ftell(stream)};
  rewind(stream);
  file.bytes = malloc(file.size);
  need(file.bytes && fread(file.bytes, 1, file.size, stream) == file.size, path);
  fclose(stream);
  return file;
}

static void save(File file) {
  FILE *stream = fopen(file.path, "wb");
  need(stream && fwrite(file.bytes, 1, file.size, stream) == file.size, file.path);
  need(fclose(stream) == 0, file.path);
}

static cl_program build(cl_context context, cl_device_id device, File module) {
  CREATE(cl_program, program, clCreateProgramWithIL, context, module.bytes, module.size);
  if (clBuildProgram(program, 1, &device, "", NULL, NULL) != CL_SUCCESS) {
    static char log[1 << 20];
    CHECK(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL));
    fprintf(stderr, "PoCL refuses the module:\n%s", log);
    exit(1);
  }
  return program;
}

int main(int argc, char **argv) {
  enum { FIRST_ARGUMENT = 5 };
  need(argc > FIRST_ARGUMENT && (argc - FIRST_ARGUMENT) % 2 == 0, "the number of arguments");
  size_t items = atol(argv[3]), group = atol(argv[4]), count = (argc - FIRST_ARGUMENT) / 2;

  cl_platform_id platform;
  cl_device_id device;
  CHECK(clGetPlatformIDs(1, &platform, NULL));
  CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL));
  CREATE(cl_context, context, clCreateContext, NULL, 1, &device, NULL, NULL);
  CREATE(cl_command_queue, queue, clCreateCommandQueueWithProperties, context, device, NULL);
  CREATE(cl_kernel, kernel, clCreateKernel, build(context, device, load(argv[1])), argv[2]);

  File arguments[count];
  for (size_t i = 0; i < count; i++) {
    char **words = &argv[FIRST_ARGUMENT + 2 * i];
    File file = load(words[1]);
    if (strcmp(words[0], "buffer") == 0) {
      CREATE(cl_mem, buffer, clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, file.size, file.bytes);
      CHECK(clSetKernelArg(kernel, i, sizeof buffer, &buffer));
      file.buffer = buffer;
    } else {
      CHECK(clSetKernelArg(kernel, i, file.size, file.bytes));
    }
    arguments[i] = file;
  }
  CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &group, 0, NULL, NULL));
  for (File *it = arguments; it < arguments + count; it++) {
    if (it->buffer) {
      CHECK(clEnqueueReadBuffer(queue, it->buffer, CL_TRUE, 0, it->size, it->bytes, 0, NULL, NULL));
      save(*it);
    }
  }
  return 0;
}
