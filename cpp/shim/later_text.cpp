// The text of a later release, in words that the host's parser has. Hints go, and lines stay where
// they were. What has no older form is left for the parser to report.

#include "shim.h"

namespace {

class TextRewriter {
  StringRef rest;
  std::string out;
  // The last keyword that was no flag, and the last kind of debug node.
  StringRef opcode, node;
  SmallVector<StringRef, 4> recordKinds;
  // Text that has facades was printed through the shim, and has the host's forms beside them.
  bool isOwnOutput = false;

  // A string, a comment, a word with its sigil, or one character.
  StringRef takeToken() {
    auto endsWord = [](char next) { return !isAlnum(next) && !StringRef("_.$-").contains(next); };
    size_t length = 1;
    if (rest[0] == '"')
      length = std::min(rest.find('"', 1), rest.size() - 1) + 1;
    else if (rest[0] == ';')
      length = rest.find('\n');
    else if (StringRef("%@!#^").contains(rest[0]) || !endsWord(rest[0]))
      length = rest.find_if(endsWord, 1);
    StringRef token = rest.take_front(length);
    rest = rest.drop_front(token.size());
    return token;
  }

  // The entries of the list in parentheses that `text` starts with, which it then lacks.
  static SmallVector<StringRef, 8> takeList(StringRef &text) {
    SmallVector<StringRef, 8> entries;
    if (!text.consume_front("("))
      return entries;
    for (size_t index = 0, depth = 0; index < text.size(); ++index) {
      char next = text[index];
      depth += StringRef("([{<").contains(next);
      bool isLast = StringRef(")]}>").contains(next) && depth-- == 0;
      if (!isLast && (next != ',' || depth != 0))
        continue;
      if (StringRef entry = text.take_front(index).trim(); !entry.empty())
        entries.push_back(entry);
      text = text.drop_front(index + 1);
      if (isLast)
        break;
      index = -1;
    }
    return entries;
  }

  // The first release that has this flag here, or 0 for another word.
  unsigned releaseOfFlag(StringRef word) const {
    if (isOneOf(word, "nuw nsw nusw"))
      return isOneOf(opcode, "getelementptr trunc") ? 19 : 14;
    if (isOneOf(word, "fast nnan ninf nsz arcp contract afn reassoc"))
      return isOneOf(opcode, "sitofp uitofp") ? 23 : isOneOf(opcode, "fpext fptrunc") ? 20 : 14;
    if (word == "nneg")
      return opcode == "uitofp" ? 19 : 18;
    return word == "disjoint" ? 18 : word == "samesign" ? 20 : word == "inbounds" ? 14 : 0;
  }

  void writeMemory(ArrayRef<StringRef> entries) {
    constexpr StringRef accesses[] = {"none", "read", "write", "readwrite"};
    auto bits = [&](StringRef access) {
      return unsigned(find(accesses, access.trim()) - accesses);
    };
    unsigned usual = entries.empty() || entries[0].contains(':') ? 0 : bits(entries[0]);
    Effects effects{usual, usual, usual, usual};
    unsigned ofTarget = 0;
    for (StringRef entry : entries) {
      auto [place, access] = entry.split(':');
      if (!access.empty())
        (place == "argmem"            ? effects.arguments
         : place == "inaccessiblemem" ? effects.inaccessible
         : place == "errnomem"        ? effects.errorNumber
                                      : ofTarget) = bits(access) | (place[0] == 't' ? ofTarget : 0);
    }
    effects.inaccessible |= ofTarget;
    if (host >= 16) {
      out += ("memory(" + accesses[(effects.other | effects.errorNumber) & 3] +
              ", argmem: " + accesses[effects.arguments & 3] +
              ", inaccessiblemem: " + accesses[effects.inaccessible & 3] + ")")
                 .str();
      return;
    }
    // A group of attributes may not be empty.
    out += "\"llvm-compat.effects\"";
    writeEffects(effects, host, [&](StringRef name, uint64_t) { out += (" " + name).str(); });
  }

  // The type is the last thing written, as in `<4 x i32> splat (i32 1)`.
  void writeSplat() {
    StringRef type = StringRef(out).drop_front(out.rfind('<') + 1);
    unsigned count;
    if (type.consumeInteger(10, count)) {
      out += "splat";
      return;
    }
    rest = rest.ltrim(' ');
    auto lane = takeList(rest);
    out += "<" + join(std::vector<std::string>(count, join(lane, ", ")), ", ") + ">";
  }

  void writeKeyword(StringRef word) {
    if (unsigned release = releaseOfFlag(word)) {
      out += release <= host ? word : "";
      return;
    }
    opcode = word;
    bool isLaterHint = hostAttributeKind(word) == Attribute::None &&
                       guestAttributeKind(word) != 0 &&
                       !isOneOf(word, "hybrid_patchable denormal_fpenv");
    if (word == "memory" && !encodesEffectsAlike())
      writeMemory(takeList(rest));
    else if (word == "captures" && host < 21)
      out += join(takeList(rest), "") == "none" ? "nocapture" : "";
    else if ((isLaterHint || (word == "inrange" && host < 19)) && hasPrefix(rest, "("))
      takeList(rest);
    else if (isLaterHint)
      out += ("\"" + standInPrefix + word + "\"=\"0\"").str();
    else if (word == "splat" && host < 18)
      writeSplat();
    else
      out += word == "ptrtoaddr" && host < 22 ? "ptrtoint" : word;
  }

  // Leaves out a field of a debug node that the host lacks. None is the first of its node.
  void writeField(StringRef name) {
    constexpr std::pair<const char *, unsigned> laterFields[] = {
        {"num_extra_inhabitants specification", 20},
        {"atomGroup atomRank coroSuspendIdx enumKind isArtificial keyInstructions", 21},
        {"dataSize", 22}};
    auto isLacking = [&](auto row) { return host < row.second && isOneOf(name, row.first); };
    bool isLabelsColumn = name == "column" && node == "!DILabel" && host < 21;
    if (StringRef(out).take_back(2) != ", " ||
        !(isLabelsColumn || any_of(laterFields, isLacking))) {
      out += name;
      return;
    }
    out.resize(out.size() - 2);
    rest = rest.substr(rest.find_first_of(",)"));
  }

  // A record has the arguments of the intrinsic, and then the location.
  void writeRecord(StringRef kind) {
    auto entries = takeList(rest);
    StringRef location = entries.empty() ? "" : entries.pop_back_val();
    if (kind == "assign" && host < 16) {
      kind = "value";
      entries.resize(3);
    }
    if (!is_contained(recordKinds, kind))
      recordKinds.push_back(kind);
    std::string arguments = TextRewriter().rewrite(join(entries, ", metadata "));
    out += ("call void @llvm.dbg." + kind + "(metadata " + arguments + "), !dbg " + location).str();
  }

  // The parser would take an intrinsic for its own form, and crashes on some. An older form stays.
  void writeGlobal(StringRef token) {
    StringRef arguments = rest;
    const Form *form = findForm(token.drop_front());
    if (form && !isOwnOutput && takes(*form, takeList(arguments).size()))
      out += "@" + facadeName(token.drop_front());
    else
      out += token;
  }

public:
  std::string rewrite(StringRef text) {
    isOwnOutput = text.contains(("@" + facadePrefix).str());
    for (rest = text; !rest.empty();) {
      StringRef token = takeToken();
      if (token[0] == '@')
        writeGlobal(token);
      else if (host < 19 && token.consume_front("#dbg_"))
        writeRecord(token);
      else if (host < 16 && token == "!DIAssignID" && rest.consume_front("()"))
        out += "!{}";
      else if (isAlpha(token[0]))
        hasPrefix(rest, ":") ? writeField(token) : writeKeyword(token);
      else
        out += token;
      node = hasPrefix(token, "!DI") ? token : node;
    }
    for (StringRef kind : recordKinds) {
      std::vector<StringRef> parameters(kind == "label" ? 1 : kind == "assign" ? 6 : 3, "metadata");
      if (!text.contains(("@llvm.dbg." + kind + "(metadata,").str()))
        out += ("\ndeclare void @llvm.dbg." + kind + "(" + join(parameters, ", ") + ")").str();
    }
    return std::move(out);
  }
};

std::string hostText(StringRef text) { return TextRewriter().rewrite(text); }

} // namespace
