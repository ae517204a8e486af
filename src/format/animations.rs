//! Checks the names of the animations in a sprite sheet.
//!
//! An entity is always in one *mode*, such as `run` or `jump`. Its sprite sheet can give each mode a list of frames.

use super::sprites::SpriteError;
use super::toml_tree::TomlEntry;
use crate::kinds;
use crate::rules::{Kind, Kinds, Problem, unknown_name};

/// The name of the animation that is used for every mode that has none of its own.
pub const DEFAULT_ANIMATION: &str = "frames";
/// The most bytes that a mode's name can have.
const MAX_MODE_NAME_BYTES: usize = 8;

/// The modes that each built-in kind can be in, separated by spaces. A kind that isn't listed is always `idle`.
const BUILT_IN_MODES: [(&str, &str); 18] = [
    (Kind::GUY, "stand run land jump walljump bounce thrown fall slide climb swim dash dead won"),
    ("coin", "idle taken"),
    ("checkpoint", "idle raised"),
    ("walker", "walk stomped dead"),
    ("platform", "idle waiting"),
    ("saw", "idle waiting"),
    ("spring", "idle sprung"),
    ("crumble", "idle shaking gone"),
    ("key", "idle taken"),
    ("door", "idle open shut"),
    ("sentry", "idle aim reload fly dead"),
    ("director", "idle waiting done"),
    ("flock", "idle follow taken"),
    ("swarm", "idle hunt"),
    ("power", "idle taken"),
    ("refill", "idle taken"),
    ("switch", "idle up taken"),
    ("crate", "idle dead"),
];

/// Names that sprite sheets commonly use, each with the mode that it stands for in a kind that has no mode of that
/// name.
const ALIASES: [(&str, &str); 3] = [("idle", "stand"), ("walk", "run"), ("run", "walk")];

/// Returns the mode that an animation in the sprite sheet of `kind` is for. A mode is what an entity is doing, such as
/// `run` or `jump`. The animation's name is the key of `entry`.
///
/// A common alias is converted to the kind's own name for the mode, as `idle` is to `stand` for the player. Fails if
/// the kind has no such mode. For a kind whose modes boxhop can't know, any name that is short enough is accepted.
pub fn resolve_animation_name<'a>(entry: &'a TomlEntry, kind: &Kind, kinds: &Kinds) -> Result<&'a str, Problem> {
    let name = entry.key.as_str();
    if kind.is_table() {
        return resolve_state_name(entry, kind);
    }
    let built_in = kinds::built_in();
    let mut known = vec![DEFAULT_ANIMATION];
    if is_built_in(kind, &built_in) {
        let listed = BUILT_IN_MODES.iter().find(|(kind_name, _)| *kind_name == kind.name());
        known.extend(listed.map_or("idle", |&(_, modes)| modes).split(' '));
    }
    if known.contains(&name) {
        return Ok(name);
    }
    if let Some(&(_, mode)) = ALIASES.iter().find(|(alias, mode)| *alias == name && known.contains(mode)) {
        return Ok(mode);
    }

    let problem = if !may_have_custom_modes(kind, kinds, &built_in) {
        unknown_name(&format!("{} animation", kind.name()), name, known)
    } else if name.len() > MAX_MODE_NAME_BYTES {
        Problem::new(SpriteError::AnimationNameTooLong { name: name.into(), limit: MAX_MODE_NAME_BYTES })
    } else {
        return Ok(name);
    };
    Err(problem.at(entry.key_place.clone()))
}

/// Returns the mode of the state that `entry` is named after, in a `kind` that is written as a table.
fn resolve_state_name<'a>(entry: &'a TomlEntry, kind: &Kind) -> Result<&'a str, Problem> {
    let states = kinds::state_names(kind);
    let name = check_animation_name(entry, kind.name(), &states.iter().map(String::as_str).collect::<Vec<&str>>())?;
    Ok(&name[..name.floor_char_boundary(MAX_MODE_NAME_BYTES)])
}

/// Returns the key of `entry`, if it is the default animation or one of the `known` animations of `subject`.
pub fn check_animation_name<'a>(entry: &'a TomlEntry, subject: &str, known: &[&str]) -> Result<&'a str, Problem> {
    let name = entry.key.as_str();
    if name == DEFAULT_ANIMATION || known.contains(&name) {
        return Ok(name);
    }
    let known = known.iter().copied().chain([DEFAULT_ANIMATION]);
    Err(unknown_name(&format!("{subject} animation"), name, known).at(entry.key_place.clone()))
}

/// Returns whether `kind` is one of the `built_in` kinds, and not a program's own kind, which may have the same name.
fn is_built_in(kind: &Kind, built_in: &Kinds) -> bool {
    // `source_path` is the Rust path of the function that a kind was made with.
    built_in.get(kind.name()).is_some_and(|original| original.source_path == kind.source_path)
}

/// Returns whether an entity of `kind` may be in modes that boxhop doesn't know, so that any animation name must be
/// accepted. A mode is what an entity is doing, such as `run` or `jump`.
///
/// That is so for a program's own kind. It is also so for the player if `kinds` adds an ability or a kind of terrain to
/// the `built_in` ones, since those can put the player in new modes.
fn may_have_custom_modes(kind: &Kind, kinds: &Kinds, built_in: &Kinds) -> bool {
    if !is_built_in(kind, built_in) {
        return true;
    }
    let has_custom_ability = kinds
        .abilities()
        .iter()
        .any(|ability| built_in.abilities().iter().all(|original| original.source_path != ability.source_path));
    let has_custom_terrain = kinds.placeable().any(|other| other.tile().is_some() && !is_built_in(other, built_in));
    kind.name() == Kind::GUY && (has_custom_ability || has_custom_terrain)
}
