// Intrinsics in the text of a later release. The host's parser would take them for its own forms,
// and crash on some. So they are read as facades, whose calls are then built again.

#include "shim.h"

namespace {

// The number of entries in the list that `text` starts with, after its `(`.
size_t countArguments(StringRef text) {
  size_t count = !hasPrefix(text.ltrim(), ")"), depth = 0;
  for (char next : text) {
    count += next == ',' && depth == 0;
    depth += StringRef("([{<").contains(next);
    if (StringRef(")]}>").contains(next) && depth-- == 0)
      break;
  }
  return count;
}

// Text in an older form is left to the host.
std::string withFacades(StringRef text) {
  std::string result;
  while (!text.empty()) {
    size_t length = text[0] == '"'   ? text.find('"', 1) + 1
                    : text[0] == ';' ? text.find('\n')
                                     : text.find_first_of("\";@(", 1);
    StringRef piece = text.take_front(length ? length : text.size());
    text = text.drop_front(piece.size());
    const Form *form = piece[0] == '@' && hasPrefix(text, "(") ? findForm(piece.drop_front()) : nullptr;
    if (form && takes(*form, countArguments(text.drop_front())))
      result += "@" + facadeName(piece.drop_front());
    else
      result += piece;
  }
  return result;
}

void rebuildCall(CallInst &old, Function &facade) {
  Builder builder(&old);
  SmallVector<OperandBundleDef, 1> bundles;
  old.getOperandBundlesAsDefs(bundles);
  SmallVector<Value *, 6> arguments(old.args());
  CallInst *call = callIntrinsic(builder, old.getFunctionType(), facade, arguments, bundles);
  if (!call)
    return;
  for (unsigned index = 0; index < arguments.size(); ++index)
    noteCallAttribute(*call, index + 1, old.getParamAttr(index, Attribute::Alignment));
  if (!old.getType()->isVoidTy()) {
    call->takeName(&old);
    old.replaceAllUsesWith(call);
  }
  old.eraseFromParent();
}

void lowerFacades(Module &module) {
  for (Function &function : module)
    if (isFacade(&function))
      for (User *user : make_early_inc_range(function.users()))
        if (auto *call = dyn_cast<CallInst>(user))
          rebuildCall(*call, function);
}

} // namespace
