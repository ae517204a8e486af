//! The names that a sprite sheet may give to its lists of frames.

use super::toml_tree::TomlEntry;
use crate::kinds;
use crate::rules::{Kind, Kinds, Problem, unknown_name};

/// The list for every mode that has none of its own.
const DEFAULT: &str = "frames";
/// A mode's name has at most so many bytes.
const LONGEST_MODE: usize = 8;

/// The modes that each built-in kind can be in. A kind that isn't here is always `idle`.
const MODES: [(&str, &str); 18] = [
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
    ("sentry", "idle aim reload fly"),
    ("director", "idle waiting done"),
    ("flock", "idle follow taken"),
    ("swarm", "idle hunt"),
    ("power", "idle taken"),
    ("refill", "idle taken"),
    ("switch", "idle up taken"),
    ("crate", "idle dead"),
];

/// Names that sprite sheets commonly use, and the mode that each stands for in a kind that lacks the name itself.
const ALIASES: [(&str, &str); 3] = [("idle", "stand"), ("walk", "run"), ("run", "walk")];

/// The mode that a `list` of frames in the sheet of a `kind` is for.
pub fn mode_named<'a>(list: &'a TomlEntry, kind: &Kind, kinds: &Kinds) -> Result<&'a str, Problem> {
    let name = list.key.as_str();
    let built_in = kinds::built_in();
    let is_built_in =
        |kind: &Kind| built_in.get(kind.name()).is_some_and(|other| other.source_path == kind.source_path);
    let mut known = vec![DEFAULT];
    if is_built_in(kind) {
        let modes = MODES.iter().find(|(owner, _)| *owner == kind.name()).map_or("idle", |&(_, modes)| modes);
        known.extend(modes.split(' '));
    }
    if known.contains(&name) {
        return Ok(name);
    }
    if let Some(&(_, mode)) = ALIASES.iter().find(|(alias, mode)| *alias == name && known.contains(mode)) {
        return Ok(mode);
    }

    // A program's own kinds, abilities and terrain don't declare their modes, so any name may be one of theirs.
    let has_own_abilities = kinds
        .abilities()
        .iter()
        .any(|own| built_in.abilities().iter().all(|other| other.source_path != own.source_path));
    let has_own_terrain = kinds.placeable().any(|other| other.tile().is_some() && !is_built_in(other));
    let has_own_modes = !is_built_in(kind) || kind.name() == Kind::GUY && (has_own_abilities || has_own_terrain);
    if has_own_modes && name.len() <= LONGEST_MODE {
        return Ok(name);
    }
    let problem = if has_own_modes {
        Problem::new(format!("unknown animation `{name}`; a mode's name has at most {LONGEST_MODE} letters"))
    } else {
        unknown_name(&format!("{} animation", kind.name()), name, known)
    };
    Err(problem.at(list.key_place.clone()))
}
