// Asks one release of LLVM which features a processor ends up with.
//
// The first argument is a triple, and the others are the features to ask about. Each line of input is
// a processor, a space and a list such as "+avx,-fma". Each line of output has the features that are on.
#include <iostream>
#include <memory>
#include <string>

#include <llvm/Config/llvm-config.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/Support/TargetSelect.h>
#if LLVM_VERSION_MAJOR >= 14
#include <llvm/MC/TargetRegistry.h>
#else
#include <llvm/Support/TargetRegistry.h>
#endif

int main(int count, char **arguments) {
  llvm::InitializeAllTargetInfos();
  llvm::InitializeAllTargetMCs();
#if LLVM_VERSION_MAJOR >= 22
  llvm::Triple triple(arguments[1]);
#else
  std::string triple(arguments[1]);
#endif
  std::string error, processor, list;
  const llvm::Target *target = llvm::TargetRegistry::lookupTarget(triple, error);
  if (!target) {
    std::cerr << error << '\n';
    return 1;
  }
  while (std::getline(std::cin, processor, ' ') && std::getline(std::cin, list)) {
    std::unique_ptr<llvm::MCSubtargetInfo> info(target->createMCSubtargetInfo(triple, processor, list));
    const llvm::FeatureBitset bits = info->getFeatureBits();
    for (int at = 2; at < count; at++) {
      // Turning off a feature that is off changes nothing.
      info->ApplyFeatureFlag(std::string("-") + arguments[at]);
      bool changed = info->getFeatureBits() != bits;
      info->setFeatureBits(bits);
      info->ApplyFeatureFlag(std::string("+") + arguments[at]);
      if (changed && info->getFeatureBits() == bits) std::cout << arguments[at] << ' ';
      info->setFeatureBits(bits);
    }
    std::cout << '\n';
  }
}
