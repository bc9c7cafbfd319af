// The C interface of the adaptor: what LLVM's C API lacks, changes between releases, or makes
// slow. It is the same for every host, and its codes are our own.
//
// Unless a function says otherwise, the caller has checked its arguments. A function with an
// `error` sink returns false or null on failure, after writing the cause there.

#ifndef LLVM_COMPAT_ADAPTOR_H
#define LLVM_COMPAT_ADAPTOR_H

#include "interface/attributes.h"
#include "interface/builder.h"
#include "interface/context.h"
#include "interface/debug.h"
#include "interface/instructions.h"
#include "interface/intrinsics.h"
#include "interface/jit.h"
#include "interface/metadata.h"
#include "interface/modules.h"
#include "interface/passes.h"
#include "interface/symbols.h"
#include "interface/targets.h"
#include "interface/values.h"

#endif
