//! From tokens to syntax, by recursive descent.

use super::error::{Result, reject};
use super::lexer::Token;
use super::syntax::{
    Binding, Block, Expr, ExprKind, Function, Position, Program, Statement, StatementKind, Struct,
    Ty,
};

/// Those that bind least come first.
const BINARY_OPERATORS: [&[&str]; 5] =
    [&["||"], &["&&"], &["==", "!=", "<", "<=", ">", ">="], &["+", "-"], &["*", "/", "%"]];

struct Parser {
    tokens: Vec<(Position, Token)>,
    next: usize,
}

pub fn parse(tokens: Vec<(Position, Token)>) -> Result<Program> {
    let mut parser = Parser { tokens, next: 0 };
    let mut program = Program::default();
    while *parser.peek() != Token::End {
        let at = parser.position();
        if parser.eat("struct") {
            let name = parser.name()?;
            parser.expect("{")?;
            program.structs.push(Struct { at, name, fields: parser.list("}", Parser::binding)? });
        } else {
            parser.expect("fn")?;
            let name = parser.name()?;
            parser.expect("(")?;
            let (params, result) = (parser.list(")", Parser::binding)?, parser.result()?);
            program.functions.push(Function { at, name, params, result, body: parser.block()? });
        }
    }
    Ok(program)
}

impl Parser {
    fn peek(&self) -> &Token {
        &self.tokens[self.next].1
    }

    fn position(&self) -> Position {
        self.tokens[self.next].0
    }

    fn advance(&mut self) -> Token {
        let token = self.peek().clone();
        self.next += usize::from(token != Token::End);
        token
    }

    fn eat(&mut self, fixed: &'static str) -> bool {
        let found = *self.peek() == Token::Fixed(fixed);
        self.next += usize::from(found);
        found
    }

    fn expect(&mut self, fixed: &'static str) -> Result<()> {
        if !self.eat(fixed) {
            reject!(self.position(), "expected `{fixed}`");
        }
        Ok(())
    }

    /// An item that stands only after `marker`.
    fn after<T>(
        &mut self,
        marker: &'static str,
        item: fn(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        self.eat(marker).then(|| item(self)).transpose()
    }

    /// Items with commas between them, and the closing bracket.
    fn list<T>(&mut self, close: &'static str, item: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            if !self.eat(",") {
                self.expect(close)?;
                break;
            }
        }
        Ok(items)
    }

    fn name(&mut self) -> Result<String> {
        match (self.position(), self.advance()) {
            (_, Token::Name(name)) => Ok(name),
            (at, _) => reject!(at, "expected a name"),
        }
    }

    fn binding(&mut self) -> Result<Binding> {
        let (at, name) = (self.position(), self.name()?);
        self.expect(":")?;
        Ok(Binding { at, name, ty: self.ty()? })
    }

    fn result(&mut self) -> Result<Ty> {
        Ok(self.after("->", Self::ty)?.unwrap_or(Ty::Nothing))
    }

    fn ty(&mut self) -> Result<Ty> {
        let at = self.position();
        Ok(match self.advance() {
            Token::Fixed("*") => Ty::Pointer(Box::new(self.ty()?)),
            Token::Fixed("[") => {
                let element = self.ty()?;
                self.expect(";")?;
                let Token::Int(len @ 1..=0xffff) = self.advance() else {
                    reject!(at, "an array has from 1 to 65535 elements")
                };
                self.expect("]")?;
                Ty::Array(Box::new(element), len.unsigned_abs())
            }
            Token::Fixed("fn") => {
                self.expect("(")?;
                Ty::Function(self.list(")", Self::ty)?, Box::new(self.result()?))
            }
            Token::Name(name) => match name.as_str() {
                "int" => Ty::Int,
                "float" => Ty::Float,
                "bool" => Ty::Bool,
                "str" => Ty::Str,
                _ => Ty::Struct(name),
            },
            _ => reject!(at, "expected a type"),
        })
    }

    fn block(&mut self) -> Result<Block> {
        let start = self.position();
        self.expect("{")?;
        let mut statements = Vec::new();
        loop {
            let end = self.position();
            if self.eat("}") {
                return Ok(Block { start, end, statements });
            }
            statements.push(self.statement()?);
        }
    }

    /// What follows `else` or `defer`, where one statement needs no braces.
    fn block_or_statement(&mut self) -> Result<Block> {
        if *self.peek() == Token::Fixed("{") {
            return self.block();
        }
        let (start, statement) = (self.position(), self.statement()?);
        Ok(Block { start, end: self.tokens[self.next - 1].0, statements: vec![statement] })
    }

    fn statement(&mut self) -> Result<Statement> {
        let at = self.position();
        let kind = if self.eat("if") {
            let (condition, then) = (self.expression()?, self.block()?);
            let otherwise = self.after("else", Self::block_or_statement)?;
            StatementKind::If { condition, then, otherwise }
        } else if self.eat("while") {
            StatementKind::While { condition: self.expression()?, body: self.block()? }
        } else if self.eat("try") {
            let body = self.block()?;
            self.expect("catch")?;
            StatementKind::Try { body, name: self.name()?, handler: self.block()? }
        } else if self.eat("defer") {
            StatementKind::Defer(self.block_or_statement()?)
        } else {
            let kind = self.simple_statement()?;
            self.expect(";")?;
            kind
        };
        Ok(Statement { at, kind })
    }

    fn simple_statement(&mut self) -> Result<StatementKind> {
        Ok(if self.eat("let") {
            let (name, ty) = (self.name()?, self.after(":", Self::ty)?);
            StatementKind::Let { name, ty, value: self.after("=", Self::expression)? }
        } else if self.eat("return") {
            let has_value = *self.peek() != Token::Fixed(";");
            StatementKind::Return(has_value.then(|| self.expression()).transpose()?)
        } else if self.eat("throw") {
            StatementKind::Throw(self.expression()?)
        } else {
            match (self.expression()?, self.after("=", Self::expression)?) {
                (place, Some(value)) => StatementKind::Assign { place, value },
                (expression, None) => StatementKind::Evaluate(expression),
            }
        })
    }

    fn expression(&mut self) -> Result<Expr> {
        self.binary(0)
    }

    fn binary(&mut self, level: usize) -> Result<Expr> {
        let Some(operators) = BINARY_OPERATORS.get(level) else { return self.unary() };
        let mut left = self.binary(level + 1)?;
        loop {
            let at = self.position();
            let Some(operator) = operators.iter().find(|operator| self.eat(operator)) else {
                return Ok(left);
            };
            let right = self.binary(level + 1)?;
            left = Expr { at, kind: ExprKind::Binary(operator, Box::new(left), Box::new(right)) };
        }
    }

    fn unary(&mut self) -> Result<Expr> {
        let at = self.position();
        let Some(operator) = ["-", "!", "&", "*"].into_iter().find(|operator| self.eat(operator))
        else {
            return self.postfix();
        };
        let operand = Box::new(self.unary()?);
        let kind = match operator {
            "&" => ExprKind::AddressOf(operand),
            "*" => ExprKind::Dereference(operand),
            _ => ExprKind::Unary(operator, operand),
        };
        Ok(Expr { at, kind })
    }

    fn postfix(&mut self) -> Result<Expr> {
        let mut inner = self.primary()?;
        loop {
            let at = self.position();
            let kind = if self.eat(".") {
                ExprKind::Field(Box::new(inner), self.name()?)
            } else if self.eat("(") {
                ExprKind::Call(Box::new(inner), self.list(")", Self::expression)?)
            } else if self.eat("[") {
                let index = self.expression()?;
                self.expect("]")?;
                ExprKind::Index(Box::new(inner), Box::new(index))
            } else {
                return Ok(inner);
            };
            inner = Expr { at, kind };
        }
    }

    fn primary(&mut self) -> Result<Expr> {
        let at = self.position();
        let kind = match self.advance() {
            Token::Int(value) => ExprKind::Int(value),
            Token::Float(value) => ExprKind::Float(value),
            Token::Str(text) => ExprKind::Str(text),
            Token::Name(name) => ExprKind::Name(name),
            Token::Fixed(word @ ("true" | "false")) => ExprKind::Bool(word == "true"),
            Token::Fixed("null") => ExprKind::Null,
            Token::Fixed("[") => ExprKind::Array(self.list("]", Self::expression)?),
            Token::Fixed("(") => {
                let inner = self.expression()?;
                self.expect(")")?;
                return Ok(inner);
            }
            _ => reject!(at, "expected an expression"),
        };
        Ok(Expr { at, kind })
    }
}
