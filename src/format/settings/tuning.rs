//! The setting `[tuning]`, which says how the player moves.

use super::unknown_key;
use crate::format::toml_tree::TomlEntry;
use crate::rules::{Kinds, Parameter, Problem, TuningSpec};

/// Stores one `entry` of a `[tuning]` table in `tuning`, replacing any earlier value of that setting. Only the name is
/// checked here. The value's type and range are checked when the level is built.
pub fn overlay_setting(tuning: &mut TuningSpec, entry: &TomlEntry, kinds: &Kinds) -> Result<(), Problem> {
    let known = kinds.settings();
    if !known.contains(&entry.key.as_str()) {
        return Err(unknown_key(entry, "tuning setting", &known));
    }
    let typed = Parameter { value: entry.value()?, place: Some(entry.place.clone()) };
    tuning.insert(&entry.key, typed);
    Ok(())
}
