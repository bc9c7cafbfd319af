// A guest's pipeline in the host's words. What is not listed here reaches the host as it is, so a
// name that it lacks is an error of `LLVMRunPasses`.

#include "shim.h"

namespace {

// Each has the old name, the new one, and the release that changed it.
constexpr Renaming renamedPasses[] = {
    {"asan-module", "asan", 16},
    {"msan-module", "msan", 16},
    {"callbrprepare", "callbr-prepare", 19},
    {"flattencfg", "flatten-cfg", 19},
    {"loweratomic", "lower-atomic", 19},
    {"lowerinvoke", "lower-invoke", 19},
    {"lowerswitch", "lower-switch", 19},
    {"expand-large-fp-convert", "expand-fp", 21},
    {"expand-fp", "expand-ir-insts", 22},
    {"callbr-prepare", "inline-asm-prepare", 23},
};

constexpr Renaming renamedParameters[] = {
    {"skip-non-recursive", "skip-non-recursive-function-attrs", 18},
    {"targetir", "target-ir", 19},
    {"targetlibinfo", "target-lib-info", 19},
    {"in-lto-post-link", "vfe-linkage-unit-visibility", 21},
    {"pre", "scalar-pre", 23},
    {"no-pre", "no-scalar-pre", 23},
};

// Words, and the releases that have them.
struct Words {
  const char *owner, *words;
  unsigned first, last = anyRelease;

  bool isIn(unsigned release) const { return first <= release && release <= last; }
  bool isOnlyInGuest(StringRef word) const {
    return isIn(guest()) && !isIn(host) && isOneOf(word, words);
  }
};

// Passes that only optimise, or whose work another has taken over, by the pass that stands in.
constexpr Words optionalPasses[] = {
    {"ipsccp", "function-specialization", 14, 15},
    {"no-op-function", "asan", 14, 14},
    {"no-op-function", "msan", 14, 15},
    {"no-op-loop", "loop-reroll", 14, 18},
    {"no-op-module", "synthetic-counts-propagation", 14, 19},
    {"no-op-module", "objc-arc-apelim", 14, 21},
    {"no-op-function", "tlshoist", 15, 19},
    {"openmp-opt", "openmp-opt-postlink", 16},
    {"no-op-function", "declare-to-assign typepromotion", 16},
    {"no-op-function", "move-auto-init hardware-loops", 17},
    {"no-op-module", "memprof-context-disambiguation", 17},
    {"no-op-function",
     "codegenprepare expand-memcmp infer-alignment interleaved-access interleaved-load-combine "
     "select-optimize",
     18},
    {"no-op-module", "attributor-light global-merge", 18},
    {"no-op-cgscc", "attributor-light-cgscc", 18},
    {"expand-ir-insts", "expand-large-div-rem", 18, 21},
    {"no-op-function", "jump-table-to-switch", 19},
    {"no-op-loop", "loop-idiom-vectorize", 19},
    {"no-op-module", "pgo-force-function-attrs", 19},
    {"no-op-cgscc", "coro-annotation-elide", 20},
    {"no-op-function", "complex-deinterleaving extra-vector-passes", 20},
    {"no-op-loop", "extra-simple-loop-unswitch-passes loop-term-fold", 20},
    {"no-op-module", "global-merge-func", 20},
    {"no-op-loop", "evl-iv-simplify", 21, 21},
    {"no-op-function", "drop-unnecessary-assumes", 22},
    {"no-op-module", "norecurse-lto-inference", 22},
};

// Parameters that only tune a pass.
constexpr Words optionalParameters[] = {
    {"ipsccp", "func-spec", 16},
    {"sroa", "modify-cfg preserve-cfg", 16},
    {"function-attrs", "skip-non-recursive skip-non-recursive-function-attrs", 17},
    {"globaldce", "in-lto-post-link vfe-linkage-unit-visibility", 17},
    {"instcombine", "max-iterations", 17},
    {"instcombine", "use-loop-info", 17, 20},
    {"loop-rotate", "header-duplication prepare-for-lto", 17},
    {"separate-const-offset-from-gep", "lower-gep", 17},
    {"simplifycfg", "simplify-cond-branch speculate-blocks", 17},
    {"cg-profile", "in-lto-post-link", 18},
    {"instcombine", "verify-fixpoint", 18},
    {"speculative-execution", "only-if-divergent-target", 18},
    {"simplifycfg", "speculate-unpredictables", 19},
    {"gvn", "memoryssa", 20},
    {"simplifycfg", "hoist-loads-stores-with-cond-faulting", 20},
    {"structurizecfg", "skip-uniform-regions", 20},
    {"simplifycfg", "switch-to-arithmetic", 22},
    {"expand-ir-insts", "O0 O1 O2 O3", 22},
    {"loop-rotate", "check-exit-count", 23},
    {"sroa", "aggregate-to-vector", 23},
};

// `name<parameters>(nested)`
struct Element {
  std::string name;
  std::vector<std::string> parameters;
  std::vector<Element> nested;
};

// Gives false for text that is no pipeline.
bool parseElements(StringRef &text, std::vector<Element> &elements) {
  do {
    StringRef head = text.take_front(text.find_first_of(",()"));
    text = text.drop_front(head.size());
    auto [name, parameters] = head.split('<');
    Element &element = elements.emplace_back(Element{name.str(), {}, {}});
    if (name != head && !parameters.consume_back(">"))
      return false;
    if (name != head)
      for (StringRef parameter : split(parameters, ';'))
        element.parameters.push_back(parameter.str());
    if (text.consume_front("(") &&
        !(parseElements(text, element.nested) && text.consume_front(")")))
      return false;
  } while (text.consume_front(","));
  return true;
}

std::string printElements(ArrayRef<Element> elements) {
  std::vector<std::string> printed;
  for (const Element &element : elements) {
    std::string &text = printed.emplace_back(element.name);
    if (!element.parameters.empty())
      text += "<" + join(element.parameters, ";") + ">";
    if (!element.nested.empty())
      text += "(" + printElements(element.nested) + ")";
  }
  return join(printed, ",");
}

void adaptParameters(Element &pass) {
  erase_if(pass.parameters, [&](StringRef parameter) {
    parameter.consume_front("no-");
    return any_of(optionalParameters, [&](const Words &row) {
      return row.owner == pass.name && row.isOnlyInGuest(parameter.split('=').first);
    });
  });
  if (pass.name != "cg-profile")
    for (std::string &parameter : pass.parameters)
      parameter = hostName(renamedParameters, parameter).str();
  if (pass.name != "instcombine" || host < 18)
    return;
  auto states = [&](StringRef word) {
    return any_of(pass.parameters, [=](StringRef parameter) { return parameter.contains(word); });
  };
  // From 18 the pass runs once, and ends the program if a second run would change anything. Which
  // programs that hits differs by release.
  if (!states("verify-fixpoint"))
    pass.parameters.push_back("no-verify-fixpoint");
  if (guest() < 18 && !states("max-iterations"))
    pass.parameters.push_back("max-iterations=1000");
}

void adaptPass(Element &pass) {
  for (const Words &row : optionalPasses)
    if (row.isOnlyInGuest(pass.name)) {
      pass = {row.owner, {}, {}};
      return;
    }
  adaptParameters(pass);
  pass.name = hostName(renamedPasses, pass.name).str();
}

// LLVM 14 runs these on functions, and every later release on the module.
bool movedToModule(const Element &pass) {
  return guest() < 15 && (pass.name == "coro-early" || pass.name == "coro-cleanup");
}

void adaptSizeLevel(Element &pass, HostPipeline &pipeline) {
  for (std::string &level : pass.parameters)
    if (guest() < 23 && host >= 23 && (level == "Os" || level == "Oz")) {
      pipeline.sizeAttributes.push_back(Attribute::OptimizeForSize);
      if (level == "Oz")
        pipeline.sizeAttributes.push_back(Attribute::MinSize);
      level = "O2";
    }
}

void adaptElements(std::vector<Element> &elements, HostPipeline &pipeline) {
  for (Element &element : elements) {
    adaptPass(element);
    adaptSizeLevel(element, pipeline);
    adaptElements(element.nested, pipeline);
  }
}

std::vector<Element> withModulePassesAtTop(std::vector<Element> elements) {
  std::vector<Element> lifted;
  for (Element &element : elements) {
    if (element.name == "module")
      element.nested = withModulePassesAtTop(element.nested);
    if (element.name != "function" || none_of(element.nested, movedToModule))
      lifted.push_back(element);
    else
      for (Element &pass : element.nested)
        lifted.push_back(movedToModule(pass) ? pass : Element{"function", {}, {pass}});
  }
  // A pipeline takes its level from its first pass.
  if (any_of(lifted, movedToModule))
    lifted.insert(lifted.begin(), {"no-op-module", {}, {}});
  return lifted;
}

HostPipeline hostPipeline(StringRef text) {
  HostPipeline pipeline{text.str(), {}};
  std::vector<Element> elements;
  if (parseElements(text, elements) && text.empty()) {
    adaptElements(elements, pipeline);
    pipeline.text = printElements(withModulePassesAtTop(elements));
  }
  return pipeline;
}

} // namespace
