// Conversions between the types of the C interface and LLVM's own.

#ifndef LLVM_COMPAT_BRIDGE_H
#define LLVM_COMPAT_BRIDGE_H

#include "adaptor.h"
#include "compat.h"

#include "llvm/IR/Constants.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

inline StringRef view(LcStr text) { return StringRef(text.data, text.len); }
inline LcStr borrow(StringRef text) { return LcStr{text.data(), text.size()}; }
inline void put(LcSink sink, StringRef bytes) { sink.append(sink.state, borrow(bytes)); }

// A stream whose bytes reach the sink when it goes out of scope.
struct SinkStream {
  explicit SinkStream(LcSink sink) : sink(sink) {}
  ~SinkStream() { put(sink, buffer); }

  LcSink sink;
  SmallString<0> buffer;
  raw_svector_ostream stream{buffer};
  raw_pwrite_stream &out = stream; // an lvalue even in a temporary
};

inline bool report(LcSink error, const Twine &message) {
  put(error, message.str());
  return false;
}

// context.cpp: adds to what LLVM has reported.
void warn(LLVMContext &context, const Twine &message);

template <typename T = Value> SmallVector<T *, 8> unwrapAll(LcOperands operands) {
  SmallVector<T *, 8> values;
  values.resize_for_overwrite(operands.len);
  for (size_t i = 0; i < operands.len; ++i)
    values[i] = unwrap<T>(operands.data[i].value);
  return values;
}

inline BasicBlock::iterator positionOf(const LcCursor *at) {
  return at->before ? unwrap<Instruction>(at->before)->getIterator() : unwrap(at->block)->end();
}

#endif
