// LLVM's command-line options. Its own parser ends the process on some, and takes most only once.

#include "bridge.h"

#include "llvm/Support/CommandLine.h"

bool lc_option_set(LcStr rawName, const LcStr *value, bool only_checks, LcSink error) {
  StringRef name = view(rawName);
  cl::Option *option = cl::getRegisteredOptions().lookup(name);
  if (!option)
    return report(error, "is not known");
  if (name == "h" || name == "version" || name.substr(0, 4) == "help")
    return report(error, "would end the process");
  if (!value && option->getValueExpectedFlag() == cl::ValueRequired)
    return report(error, "needs `=` and a value");
  if (value && option->getValueExpectedFlag() == cl::ValueDisallowed)
    return report(error, "takes no value");
  if (only_checks)
    return true;
  SmallVector<StringRef, 4> values;
  StringRef given = value ? view(*value) : StringRef();
  given.split(values, ',', option->getMiscFlags() & cl::CommaSeparated ? -1 : 0);
  option->setNumOccurrencesFlag(cl::ZeroOrMore);
  for (StringRef one : values)
    if (option->addOccurrence(0, name, one))
      return report(error, "does not take that value");
  return true;
}
