//! Edits to the tables of kinds that are written as data.

use super::{Project, Scope};
use crate::rules::{Kind, Problem, Value};

impl Project {
    /// Returns whether the kind called `name` is written as a table.
    pub fn has_table(&self, name: &str) -> bool {
        self.level_kinds().get(name).is_some_and(Kind::is_table)
    }

    /// Gives the kind called `name` these `states`, in whichever file defines it. A ready kind is first copied into the level.
    pub fn set_states(&mut self, name: &str, states: &str) -> Result<(), Problem> {
        let path = ["kinds", name, "states"];
        let is_in_game = self.read_toml(self.shared_file()).contains(&path);
        let file_count = self.setting_sources().iter().filter(|source| source.contains(&path)).count();
        if file_count == 0 {
            self.copy_kind(name, name)?;
        }
        let scope = if is_in_game && file_count == 1 { Scope::Game } else { Scope::Level };
        self.set_setting(scope, &path, Some(&Value::Text(states.into())))
    }

    /// Returns a name for a copy of the kind called `name`.
    pub fn name_for_copy_of(&self, name: &str) -> String {
        let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let is_free = |name: &String| self.level_kinds().get(name).is_none();
        (2..).map(|number| format!("{stem}{number}")).find(is_free).unwrap_or_default()
    }

    /// Writes the table of the kind called `name` into the level, as the kind `new_name`.
    pub fn copy_kind(&mut self, name: &str, new_name: &str) -> Result<(), Problem> {
        let Some(table) = self.level_kinds().get(name).and_then(Kind::table).cloned() else { return Ok(()) };
        for (key, parameter) in table.parameters.iter() {
            self.set_setting(Scope::Level, &["kinds", new_name, key], Some(&parameter.value))?;
        }
        Ok(())
    }
}
