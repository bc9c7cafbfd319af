/* Compiles one module with a libNVVM and prints the PTX. It is a program of its own because the
 * library crashes on some input.
 *
 * Usage: nvvm_compile LIBNVVM LIBDEVICE MODULE [OPTION...]
 * Status: 0 for success, 1 if the verifier or the compiler refuses the module, 2 otherwise. */

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

typedef void *Program;
typedef int Create(Program *);
typedef int Add(Program, const char *bytes, size_t size, const char *name);
typedef int Run(Program, int count, char **options);
typedef int Size(Program, size_t *);
typedef int Fetch(Program, char *);

static void *library;

static void *need(void *found, const char *what) {
  if (!found) {
    fprintf(stderr, "cannot get %s\n", what);
    exit(2);
  }
  return found;
}

#define CALL(type, name) ((type *)need(dlsym(library, name), name))

static void add(Program program, const char *how, const char *path) {
  FILE *file = need(fopen(path, "rb"), path);
  fseek(file, 0, SEEK_END);
  size_t size = ftell(file);
  rewind(file);
  char *bytes = need(calloc(size + 1, 1), "memory");
  if (fread(bytes, 1, size, file) != size || CALL(Add, how)(program, bytes, size, path))
    need(NULL, path);
  fclose(file);
}

static void print(Program program, const char *get_size, const char *get, FILE *to) {
  size_t size = 0;
  CALL(Size, get_size)(program, &size);
  char *text = need(calloc(size + 1, 1), "memory");
  CALL(Fetch, get)(program, text);
  fputs(text, to);
}

int main(int argc, char **argv) {
  enum { LIBNVVM = 1, LIBDEVICE, MODULE, OPTIONS };
  if (argc < OPTIONS)
    need(NULL, "the arguments");
  library = need(dlopen(argv[LIBNVVM], RTLD_NOW), argv[LIBNVVM]);

  Program program;
  CALL(Create, "nvvmCreateProgram")(&program);
  add(program, "nvvmAddModuleToProgram", argv[MODULE]);
  const char *lazy = "nvvmLazyAddModuleToProgram"; /* CUDA 9.2 lacks it. */
  add(program, dlsym(library, lazy) ? lazy : "nvvmAddModuleToProgram", argv[LIBDEVICE]);
  int refused = CALL(Run, "nvvmVerifyProgram")(program, argc - OPTIONS, argv + OPTIONS) ||
                CALL(Run, "nvvmCompileProgram")(program, argc - OPTIONS, argv + OPTIONS);
  print(program, "nvvmGetProgramLogSize", "nvvmGetProgramLog", stderr);
  if (!refused)
    print(program, "nvvmGetCompiledResultSize", "nvvmGetCompiledResult", stdout);
  return refused;
}
