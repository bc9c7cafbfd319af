//! pyqir 0.11 reads typed QIR, in which a qubit is a constant integer cast to `%Qubit*`.

use std::fs;

use llvm_compat::translate::{Format, Options};
use llvm_compat::{Attribute, Builder, Dialect, Module, Result, Type};

use crate::support::{stdout, tool};

/// Prints each call of the entry point with the qubits and results that pyqir finds in it.
const READER: &str = "
import pathlib, sys, pyqir
content = pathlib.Path(sys.argv[1]).read_bytes()
if content.startswith(b'BC'):
    module = pyqir.Module.from_bitcode(pyqir.Context(), content)
else:
    module = pyqir.Module.from_ir(pyqir.Context(), content.decode())
assert module.verify() is None
main = next(filter(pyqir.is_entry_point, module.functions))
print(pyqir.required_num_qubits(main), 'qubits')
def describe(value):
    if pyqir.is_qubit_type(value.type):
        return f'q{pyqir.qubit_id(value)}'
    return f'r{pyqir.result_id(value)}' if pyqir.is_result_type(value.type) else str(value.type)
for call in main.basic_blocks[0].instructions[:-1]:
    print(call.callee.name.split('__')[3], *map(describe, call.args))
";

fn define_bell_pair(module: &Module) -> Result<()> {
    let (qubit, result) =
        (module.add_struct("Qubit")?.pointer(), module.add_struct("Result")?.pointer());
    let main = module.add_function("main", module.fn_type(module.void(), &[])?)?;
    main.attributes().add(Attribute::String("entry_point", ""))?;
    main.attributes().add(Attribute::String("required_num_qubits", "8"))?;
    let b = Builder::at_end(main.add_block("entry"));
    let gates: [(_, &[(Type<'_>, i64)]); 4] = [
        ("h", &[(qubit, 0)]),
        ("cnot", &[(qubit, 0), (qubit, 7)]),
        ("mz", &[(qubit, 0), (result, 7)]),
        ("mz", &[(qubit, 7), (result, 0)]),
    ];
    for (name, operands) in gates {
        let params: Vec<_> = operands.iter().map(|&(ty, _)| ty).collect();
        let ty = module.fn_type(module.void(), &params)?;
        let gate = module.find_or_add_function(&format!("__quantum__qis__{name}__body"), ty)?;
        let arguments = operands.iter().map(|&(ty, id)| module.constant(id).const_coerce(ty));
        b.call(gate, &arguments.collect::<Result<Vec<_>>>()?)?;
    }
    b.ret_void()?;
    Ok(())
}

#[test]
fn pyqir_finds_the_qubits_and_their_ids() {
    let module = Module::new("bell");
    define_bell_pair(&module).unwrap();
    for format in [Format::Bitcode, Format::Text] {
        let file = tempfile::NamedTempFile::new().unwrap();
        let options = Options::new(Dialect::llvm(14).unwrap()).format(format);
        fs::write(&file, module.export(options).unwrap()).unwrap();
        let found = stdout(tool("pyqir", "python").args(["-c", READER]).arg(file.path()));
        assert_eq!(found, "8 qubits\nh q0\ncnot q0 q7\nmz q0 r7\nmz q7 r0\n");
    }
}
