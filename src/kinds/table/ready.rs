//! The ready kinds, whose tables are in `assets/kinds.toml`.

use std::sync::{Arc, LazyLock};

use super::kind_from_table;
use crate::rules::{Area, Kind, Parameter, Thing, Value};

/// Returns the kinds that every level can use without a table of its own.
pub fn ready_kinds() -> &'static [Kind] {
    static KINDS: LazyLock<Vec<Kind>> = LazyLock::new(|| {
        let file: toml_edit::DocumentMut =
            include_str!("../../../assets/kinds.toml").parse().expect("it is valid TOML");
        let tables = file["kinds"].as_table().expect("it has a table of kinds");
        tables.iter().map(|(name, table)| read_kind(name, table).named_exactly()).collect()
    });
    &KINDS
}

fn read_kind(name: &str, table: &toml_edit::Item) -> Kind {
    let values = table.as_table().into_iter().flat_map(|table| table.get_values());
    let parameters = values.map(|(key, value)| (key[0].get().into(), Parameter { value: convert(value), place: None }));
    let definition = Thing { parameters: Arc::new(parameters.collect()), ..Thing::new(name, Area::default()) };
    kind_from_table(&definition).unwrap_or_else(|problem| panic!("the ready kind `{name}` has a mistake: {problem}"))
}

fn convert(value: &toml_edit::Value) -> Value {
    match value {
        toml_edit::Value::Integer(number) => Value::Number(*number.value() as f64),
        toml_edit::Value::Float(number) => Value::Number(*number.value()),
        toml_edit::Value::Array(items) => Value::List(items.iter().map(convert).collect()),
        other => Value::Text(other.as_str().unwrap_or_default().into()),
    }
}
