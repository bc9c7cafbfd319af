"""Compares inkwell's public methods with our API and the guide. ci/inkwell-names runs it."""

import itertools
import json
import re
import sys
from collections import defaultdict
from fnmatch import fnmatchcase
from pathlib import Path

NOWHERE = ""
DEBUG = "File|Location|Member|Namespace|Node|Scope|SourceType|Unit|Variable"

# Where a name counts. The first pattern that fits inkwell's `Type::method` gives the one that our
# `Type::item` must fit, and a method that fits none has no counterpart. `fn` stands for the free
# functions, and `Value::Value` for the type itself, which bears the aliases of its trait methods.
HOMES = [
    # All but one `new` adopt a raw pointer.
    ("TargetMachineOptions::new", "TargetOptions::new"),
    ("BasicBlock::new", "Module::block_from_raw"),
    ("MetadataType::.*|MetadataValue::new", NOWHERE),
    (".*Type(Enum)?::new", "Module::type_from_raw"),
    (".*Value(Enum)?::new", "Module::value_from_raw"),
    (".*::new", NOWHERE),
    # Names that a related type has with another meaning.
    (
        "Context::get_global|DI.*::as_type|(DIExpression|DebugInfoBuilder)::as_mut_ptr",
        NOWHERE,
    ),
    ("Context::create", "Module::new"),
    ("GlobalValue::is_constant", "Global::.*"),
    ("FunctionValue::run_passes", "Module::run_passes_on"),
    # Whole types.
    (
        "(As)?Context(Ref)?::.*",
        "(Module|Attributes?|Builder|Function)::.*|Block::add_.*",
    ),
    ("Module::.*", "Module::.*|Jit::new|Symbol::set_comdat"),
    ("Builder::.*", "Builder::.*|Value::(?!as_raw).*|Module::add_string"),
    ("BasicBlock::.*", "Block::.*"),
    ("Attribute::.*", "(Attributes?|NamedAttribute)::.*"),
    ("Comdat::.*", ".*::.*comdat.*"),
    ("Intrinsic::.*", "Module::.*_intrinsic"),
    ("DebugInfoBuilder::.*", f"({DEBUG})::.*|Builder::.*_variable.*"),
    (
        "Pass(BuilderOptions|Manager.*)::.*",
        "PassOptions::.*|Module::(optimize|run_passes.*)|fn::set_llvm_options",
    ),
    ("DI.*", f"({DEBUG})::.*"),
    (".*Type(Enum|Ref)?::.*", "Type::.*|Module::(fn_type|pointers|const_vector)"),
    ("MetadataValue::.*", "Metadata::.*"),
    ("GenericValue::.*", NOWHERE),
    (
        "FunctionValue::.*",
        "(Function|Symbol|Value|Attributes?)::.*|Module::remove_symbol|Unit::describe_function",
    ),
    ("GlobalValue::.*", "(Global|Symbol|Value)::.*|Module::(globals|remove_symbol)"),
    ("InstructionValue::.*", "(Instruction|Call|Value)::.*|Block::find_instruction"),
    ("CallSiteValue::.*", "(Call|Value|Attributes?)::.*"),
    ("PhiValue::.*", "(Phi|Value)::.*"),
    (".*Value(Enum|Ref)?::const_.*", "(Builder|Value)::.*|Module::const_.*"),
    (
        ".*Value(Enum|Ref|Kind)?::.*",
        "Value::.*|Type::(kind|is_scalable|const_array)|Builder::insert_value",
    ),
    ("BasicValueUse::.*", "Use::.*|Value::uses"),
    ("OperandBundle::.*", "OperandBundle::.*|Value::with_bundle"),
    ("MemoryBuffer::.*", "Module::parse"),
    ("DataLayout::.*", "Module::data_layout"),
    (
        "TargetData::.*",
        "Type::(?!as_raw).*|Global::.*|Module::(.*data_layout|isize|is_big_endian)",
    ),
    ("Target.*", "(Target|TargetOptions|BackEnd)::.*|Module::emit_.*"),
    ("(ExecutionEngine|Orc)::.*", "Jit::.*"),
    ("JitFunction::.*", "JitFunction::.*"),
    ("fn::.*", "fn::.*|Jit::load_library"),
]


def expand(pattern):
    """`A::{b, c}` gives `A::b` and `A::c`."""
    parts = re.split(r"\{(.*?)\}", pattern)
    choices = [re.split(r", *", part) for part in parts]
    return ["".join(choice) for choice in itertools.product(*choices)]


def inkwell_methods(source):
    """Each `Type::method` under any feature. The source is as rustfmt leaves it."""
    text = "".join(path.read_text() for path in sorted(source.rglob("*.rs")))
    text = re.sub(r"(?m)^ *//.*\n", "", text)
    # The enums of types and values come from macros.
    public = set(
        re.findall(r"(?:pub (?:unsafe )?(?:struct|enum|trait) |_set! \{\s*)(\w+)", text)
    )
    function = r"(?:const |unsafe )*fn (\w+)"
    methods = {f"fn::{name}" for name in re.findall(rf"(?m)^pub {function}", text)}
    read = len(methods)
    for _, owner, body in re.findall(
        r"(?ms)^( *)impl(?:<[^\n]*?>)? (\w+)(?:<[^\n]*>)? \{\n(.*?)^\1\}", text
    ):
        names = re.findall(rf"(?m)^ +pub {function}", body)
        read += len(names)
        methods |= {f"{owner}::{name}" for name in names if owner in public}
    if read != len(re.findall(rf"\bpub {function}", text)):
        sys.exit(
            "some of inkwell's `pub fn`s are in no `impl` that this script can read"
        )
    for owner, body in re.findall(
        r"(?ms)^pub (?:unsafe )?trait (\w+)[^\n]*\{\n(.*?)^\}", text
    ):
        methods |= {
            f"{owner}::{name}" for name in re.findall(rf"(?m)^    {function}", body)
        }
    return sorted(methods)


def our_names(crate):
    """For each name of a public function, and each alias, the `Type::item`s that have it."""
    items, names = crate["index"], defaultdict(set)

    def add(owner, item):
        path = f"{owner}::{item['name']}"
        if "function" in item["inner"]:
            names[item["name"]].add(path)
        for attribute in item["attrs"]:
            text = (
                attribute.get("other", "") if isinstance(attribute, dict) else attribute
            )
            if text.startswith("#[doc(alias"):
                for alias in re.findall(r'"(\w+)"', text):
                    names[alias].add(path)

    def get(ids):
        return [items[str(each)] for each in ids if str(each) in items]

    def exported(item):
        if "use" in item["inner"]:
            inside = [item["inner"]["use"]["id"]]
        elif "module" in item["inner"]:
            inside = item["inner"]["module"]["items"]
        else:
            return [item]
        return [each for member in get(inside) for each in exported(member)]

    for item in exported(items[str(crate["root"])]):
        ((kind, inner),) = item["inner"].items()
        add("fn" if kind == "function" else item["name"], item)
        if kind in ("struct", "enum"):
            blocks = [block["inner"]["impl"] for block in get(inner["impls"])]
            members = [
                each
                for block in blocks
                if not block["trait"]
                for each in block["items"]
            ]
            for member in get(members + inner.get("variants", [])):
                add(item["name"], member)
    return names


def counterparts(method, names):
    home = next(
        (home for pattern, home in HOMES if re.fullmatch(pattern, method)), NOWHERE
    )
    return sorted(
        path for path in names[method.split("::")[1]] if re.fullmatch(home, path)
    )


def listed(guide, heading):
    """The patterns in the first column of a section's table, in rows that give a reason."""
    section = re.search(rf"(?ms)^#+ {heading}\n(.*?)(?=^#|\Z)", guide)[1]
    cells = re.findall(r"(?m)^\| (`.*?) \| \S.* \|$", section)
    return [
        each
        for span in re.findall(r"`(.*?)`", " ".join(cells))
        for each in expand(span)
    ]


def main(packages, rustdoc, guide_path, option=None):
    packages = json.loads(Path(packages).read_text())["packages"]
    manifest = next(it["manifest_path"] for it in packages if it["name"] == "inkwell")
    methods = inkwell_methods(Path(manifest).parent / "src")
    names = our_names(json.loads(Path(rustdoc).read_text()))
    guide = Path(guide_path).read_text()

    leads = {method: ", ".join(counterparts(method, names)) for method in methods}
    counts, faults = [sum(map(bool, leads.values()))], []
    for heading in ("Not needed", "Missing"):
        counts.append(0)
        for pattern in listed(guide, heading):
            meant = [method for method in methods if fnmatchcase(method, pattern)]
            if not meant:
                faults.append(
                    f"{guide_path} lists {pattern}, which inkwell does not have"
                )
            for method in meant:
                if leads[method]:
                    faults.append(
                        f"{guide_path} lists {method}, which is: {leads[method]}"
                    )
                else:
                    leads[method] = heading.lower()
                    counts[-1] += 1
    for method, lead in leads.items():
        if not lead:
            faults.append(
                f"{method} needs a counterpart, an alias or a row in {guide_path}"
            )
        elif option == "--list":
            print(f"{method}\t{lead}")

    found, needless, missing = counts
    if (found + needless) * 100 < len(methods) * 97:
        faults.append("fewer than 97% have a counterpart or need none")
    if needless * 10 > found + needless:
        faults.append("more than a tenth of those are said to need none")
    summary = (
        f"Of inkwell 0.11's {len(methods):,} public methods, {found:,} have a counterpart, "
        f"{needless} need none and {missing} are missing."
    )
    if summary not in " ".join(guide.split()):
        faults.append(f"{guide_path} should say: {summary}")
    if faults:
        sys.exit("\n".join(faults))
    print(summary)


if __name__ == "__main__":
    main(*sys.argv[1:])
