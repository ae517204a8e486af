//! Reads the `[kinds.NAME]` tables of a level's or a game's settings.

use std::sync::Arc;

use crate::format::legend::Role;
use crate::format::toml_tree::TomlEntry;
use crate::kinds::TableError;
use crate::rules::{Area, Kind, Kinds, Parameter, Parameters, Problem, Thing};

/// The most tables that one level can have, counting those of its game.
const MAX_TABLES: usize = 100;

/// Adds each table under `entry` to `tables`, in place of any of the same name. `kinds` are the program's own.
pub fn overlay(tables: &mut Vec<Thing>, entry: &TomlEntry, kinds: &Kinds) -> Result<(), Problem> {
    for table in entry.table()? {
        let name = table.key.trim().to_lowercase();
        let refuse = |error: TableError| Err(Problem::new(error).at(table.key_place.clone()));
        let is_taken = name == Kind::GUY || Role::all(kinds).any(|role| role.name() == name);
        if is_taken && kinds.get(&name).and_then(Kind::table).is_none() {
            return refuse(TableError::NameIsTaken { name });
        }
        tables.retain(|earlier| earlier.kind != name);
        if tables.len() == MAX_TABLES {
            return refuse(TableError::TooManyKinds { limit: MAX_TABLES });
        }

        let mut parameters = Parameters::new();
        for field in table.table()? {
            parameters.insert(field.key.clone(), Parameter { value: field.value()?, place: Some(field.place.clone()) });
        }
        let place = Some(table.key_place.clone());
        tables.push(Thing { parameters: Arc::new(parameters), place, ..Thing::new(&name, Area::default()) });
    }
    Ok(())
}
