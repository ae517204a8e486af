//! Runs the pseudocode in the manual. Every value is a number, and 0 is false.

use std::collections::BTreeMap;

use regex_lite::Regex;

pub type Variables = BTreeMap<String, f64>;

/// The binary operators, from the loosest to the tightest.
const OPERATORS: [&[&str]; 5] = [&["or"], &["and"], &["==", "<", "<=", ">", ">="], &["+", "-"], &["*", "/"]];

/// The tokens of each line, which is `NAME = VALUE` or `if CONDITION: NAME = VALUE`.
pub struct Program(Vec<Vec<String>>);

impl Program {
    pub fn parse(text: &str) -> Self {
        let token = Regex::new(r"\w+|[<>=]=|\S").unwrap();
        let lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
        Self(lines.map(|line| token.find_iter(line).map(|found| found.as_str().into()).collect()).collect())
    }

    /// Runs each line once. It panics at a variable that has no value.
    pub fn run(&self, variables: &mut Variables) {
        for tokens in &self.0 {
            let mut line = Line { tokens, variables };
            if line.take("if") {
                if line.expression(0) == 0.0 {
                    continue;
                }
                assert!(line.take(":"));
            }
            let name = line.next().to_owned();
            assert!(line.take("="));
            let value = line.expression(0);
            assert!(line.tokens.is_empty(), "{tokens:?}");
            variables.insert(name, value);
        }
    }
}

/// What is left of a line.
struct Line<'a> {
    tokens: &'a [String],
    variables: &'a Variables,
}

impl<'a> Line<'a> {
    fn next(&mut self) -> &'a str {
        self.tokens.split_off_first().unwrap()
    }

    /// Skips the next token if it is `wanted`, and returns whether it was.
    fn take(&mut self, wanted: &str) -> bool {
        let is_wanted = self.tokens.first().is_some_and(|token| token == wanted);
        if is_wanted {
            self.next();
        }
        is_wanted
    }

    /// Evaluates an expression whose operators are in row `level` of [`OPERATORS`] or a later one.
    fn expression(&mut self, level: usize) -> f64 {
        let Some(operators) = OPERATORS.get(level) else { return self.operand() };
        let mut left = self.expression(level + 1);
        while let Some(&operator) = operators.iter().find(|operator| self.take(operator)) {
            let right = self.expression(level + 1);
            left = match operator {
                "or" => f64::from(left != 0.0 || right != 0.0),
                "and" => f64::from(left != 0.0 && right != 0.0),
                "==" => f64::from(left == right),
                "<" => f64::from(left < right),
                "<=" => f64::from(left <= right),
                ">" => f64::from(left > right),
                ">=" => f64::from(left >= right),
                "+" => left + right,
                "-" => left - right,
                "*" => left * right,
                _ => left / right,
            };
        }
        left
    }

    fn operand(&mut self) -> f64 {
        match self.next() {
            "not" => f64::from(self.operand() == 0.0),
            "-" => -self.operand(),
            function @ ("min" | "max") => {
                assert!(self.take("("));
                let first = self.expression(0);
                assert!(self.take(","));
                let second = self.expression(0);
                assert!(self.take(")"));
                if function == "min" { first.min(second) } else { first.max(second) }
            }
            word => word.parse().unwrap_or_else(|_| self.variables[word]),
        }
    }
}
