//! Prints what lambda-expr's JIT and its interpreter make of two expressions.

use lambda_expr::eval::integer::IntEvalContextBuilder;

fn magnitude(arguments: &[i64]) -> i64 {
    arguments[0].abs()
}

fn main() {
    let mut builder = IntEvalContextBuilder::new();
    let context = builder.add_variable("a".into(), 4).add_function("abs".into(), magnitude).build();
    for text in ["a * a + abs(2 - a * 5)", "(a - 30) / 2"] {
        let compiled = context.jit_compile(text).unwrap().eval();
        println!("{compiled} {}", context.bytecode_compile(text).unwrap().eval());
    }
}
