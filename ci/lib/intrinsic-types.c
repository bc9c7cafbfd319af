/* Usage: intrinsic-types LIBLLVM
   Prints each intrinsic of a shared LLVM: its name without "llvm.", "Any" if it takes type
   suffixes, and its type with made-up vectors for those. It needs none of LLVM's headers. */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#define IMPORT(result, name, ...) result (*name)(__VA_ARGS__) = dlsym(llvm, #name)

/* Lanes that any intrinsic can split evenly. */
enum { MOST_SUFFIXES = 12, LANES = 1680 };
static const char last_name[] = "llvm.xcore.zext";

int main(int argc, char **argv) {
    void *llvm = argc == 2 ? dlopen(argv[1], RTLD_LAZY) : NULL;
    if (!llvm) {
        fprintf(stderr, "%s\n", argc == 2 ? dlerror() : "name a shared LLVM");
        return 1;
    }
    IMPORT(void *, LLVMContextCreate, void);
    IMPORT(void *, LLVMInt32TypeInContext, void *);
    IMPORT(void *, LLVMVectorType, void *, unsigned);
    IMPORT(const char *, LLVMIntrinsicGetName, unsigned, size_t *);
    IMPORT(int, LLVMIntrinsicIsOverloaded, unsigned);
    IMPORT(void *, LLVMIntrinsicGetType, void *, unsigned, void **, size_t);
    IMPORT(char *, LLVMPrintTypeToString, void *);

    void *context = LLVMContextCreate(), *suffixes[MOST_SUFFIXES];
    for (unsigned i = 0; i < MOST_SUFFIXES; i++)
        suffixes[i] = LLVMVectorType(LLVMInt32TypeInContext(context), LANES * (i + 1));
    for (unsigned id = 1;; id++) {
        size_t length;
        const char *name = LLVMIntrinsicGetName(id, &length);
        void *type = LLVMIntrinsicGetType(context, id, suffixes, MOST_SUFFIXES);
        printf("%s %s%s\n", name + strlen("llvm."), LLVMIntrinsicIsOverloaded(id) ? "Any" : "",
               LLVMPrintTypeToString(type));
        if (!strcmp(name, last_name))
            return 0;
    }
}
