//! The setting `[tuning]`, which says how the player moves.

use super::unknown_key;
use crate::format::toml_tree::TomlEntry;
use crate::rules::{Kinds, Parameter, Problem, TuningSpec};

/// Stores one `entry` of a `[tuning]` table in `tuning`, replacing any earlier value of that setting.
pub fn overlay_setting(tuning: &mut TuningSpec, entry: &TomlEntry, kinds: &Kinds) -> Result<(), Problem> {
    match entry.key.as_str() {
        "run_speed" => tuning.run_speed = entry.number()?,
        "jump_height" => tuning.jump_height = entry.number()?,
        "jump_time" => tuning.jump_time = entry.number()?,
        "max_fall" => tuning.max_fall = entry.number()?,
        "body" => {
            let sides = entry.numbers().and_then(|sides| sides.try_into().ok());
            tuning.body = sides.ok_or_else(|| entry.must_be("[width, height] in tiles"))?;
        }
        "coyote" => tuning.coyote = entry.number()?,
        "jump_buffer" => tuning.jump_buffer = entry.number()?,
        "wall_jump" => tuning.wall_jump = entry.flag()?,
        "dash" => tuning.dash = entry.flag()?,
        name if kinds.settings().contains(&name) => {}
        _ => return Err(unknown_key(entry, "tuning setting", &kinds.settings())),
    }
    let typed = Parameter { value: entry.value()?, place: Some(entry.place.clone()) };
    tuning.insert(&entry.key, typed);
    Ok(())
}
