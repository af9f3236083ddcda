//! Python literals as JSON.

use ruff_python_ast::{Expr, Number, UnaryOp};
use serde_json::Value;

use super::scope::{Binding, Scope};

/// A name counts if its module binds it once, to a literal that names nothing further.
pub(super) fn value(expr: &Expr, scope: Option<&Scope>) -> Option<Value> {
    let all = |items: &[Expr]| items.iter().map(|item| value(item, scope)).collect();
    match expr {
        Expr::NoneLiteral(_) => Some(Value::Null),
        Expr::BooleanLiteral(it) => Some(it.value.into()),
        Expr::StringLiteral(it) => Some(it.value.to_str().into()),
        Expr::NumberLiteral(it) => match &it.value {
            Number::Int(whole) => whole.as_i64().map(Value::from),
            Number::Float(float) => serde_json::Number::from_f64(*float).map(Value::Number),
            Number::Complex { .. } => None,
        },
        Expr::UnaryOp(it) if it.op == UnaryOp::USub => {
            let number = value(&it.operand, scope)?;
            let whole = number.as_i64().map(|whole| Value::from(-whole));
            whole.or_else(|| number.as_f64().map(|float| Value::from(-float)))
        }
        Expr::List(it) => all(&it.elts),
        Expr::Tuple(it) => all(&it.elts),
        Expr::Dict(it) => it
            .items
            .iter()
            .map(|item| {
                let key = item.key.as_ref()?.as_string_literal_expr()?.value.to_str();
                Some((key, value(&item.value, scope)?))
            })
            .collect(),
        Expr::Name(name) => match scope?.look_up(name.id.as_str())?.0 {
            Binding::Value(bound) => value(bound, None),
            _ => None,
        },
        _ => None,
    }
}
