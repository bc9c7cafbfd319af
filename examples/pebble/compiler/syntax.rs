//! A program as it was written.

use std::fmt;

#[derive(Clone, Copy)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, PartialEq)]
pub enum Ty {
    /// What a function with no result gives.
    Nothing,
    /// The type of `null`, which converts to every pointer and function type.
    Null,
    Int,
    Float,
    Bool,
    Str,
    Struct(String),
    Array(Box<Ty>, u64),
    Pointer(Box<Ty>),
    Function(Vec<Ty>, Box<Ty>),
}

#[derive(Default)]
pub struct Program {
    pub structs: Vec<Struct>,
    pub functions: Vec<Function>,
}

/// A field or a parameter.
pub struct Binding {
    pub at: Position,
    pub name: String,
    pub ty: Ty,
}

pub struct Struct {
    pub at: Position,
    pub name: String,
    pub fields: Vec<Binding>,
}

pub struct Function {
    pub at: Position,
    pub name: String,
    pub params: Vec<Binding>,
    pub result: Ty,
    pub body: Block,
}

pub struct Block {
    pub start: Position,
    pub end: Position,
    pub statements: Vec<Statement>,
}

pub struct Statement {
    pub at: Position,
    pub kind: StatementKind,
}

pub enum StatementKind {
    Let { name: String, ty: Option<Ty>, value: Option<Expr> },
    Assign { place: Expr, value: Expr },
    Evaluate(Expr),
    If { condition: Expr, then: Block, otherwise: Option<Block> },
    While { condition: Expr, body: Block },
    Return(Option<Expr>),
    Throw(Expr),
    Try { body: Block, name: String, handler: Block },
    Defer(Block),
}

pub struct Expr {
    pub at: Position,
    pub kind: ExprKind,
}

pub enum ExprKind {
    Int(i64),
    Float(f64),
    Bool(bool),
    Str(String),
    Null,
    Name(String),
    Array(Vec<Expr>),
    Field(Box<Expr>, String),
    Index(Box<Expr>, Box<Expr>),
    Call(Box<Expr>, Vec<Expr>),
    AddressOf(Box<Expr>),
    Dereference(Box<Expr>),
    Unary(&'static str, Box<Expr>),
    Binary(&'static str, Box<Expr>, Box<Expr>),
}

impl Function {
    pub fn param_types(&self) -> Vec<Ty> {
        self.params.iter().map(|param| param.ty.clone()).collect()
    }

    pub fn ty(&self) -> Ty {
        Ty::Function(self.param_types(), Box::new(self.result.clone()))
    }
}

impl Block {
    /// Whether every path through it returns or throws.
    pub fn always_leaves(&self) -> bool {
        self.statements.iter().any(|statement| match &statement.kind {
            StatementKind::Return(_) | StatementKind::Throw(_) => true,
            StatementKind::If { then: first, otherwise: Some(second), .. }
            | StatementKind::Try { body: first, handler: second, .. } => {
                first.always_leaves() && second.always_leaves()
            }
            _ => false,
        })
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nothing => f.write_str("nothing"),
            Self::Null => f.write_str("null"),
            Self::Int => f.write_str("int"),
            Self::Float => f.write_str("float"),
            Self::Bool => f.write_str("bool"),
            Self::Str => f.write_str("str"),
            Self::Struct(name) => f.write_str(name),
            Self::Array(element, len) => write!(f, "[{element}; {len}]"),
            Self::Pointer(pointee) => write!(f, "*{pointee}"),
            Self::Function(params, result) => {
                let params: Vec<_> = params.iter().map(Self::to_string).collect();
                write!(f, "fn({})", params.join(", "))?;
                if **result == Self::Nothing { Ok(()) } else { write!(f, " -> {result}") }
            }
        }
    }
}
