//! Lists the helps that a level offers, and matches the names in its `needs` and `optional` to them.
//!
//! A *help* is anything that a win might use or do without: a move such as the dash, a kind of entity such as the spring,
//! or just those entities of a kind that share a tag or a legend key.

use std::collections::{BTreeMap, BTreeSet};

use crate::check::declared::is_solid;
use crate::check::playtest::changes::is_door;
use crate::check::playtest::findings::{FindingKind, HelpKind};
use crate::check::winning::DEATH_NEED;
use crate::rules::{
    Aid, Buttons, Detail, Id, Level, NamedAid, Part, Problem, Range, Reach, Tuning, TuningSpec, Value, unknown_name,
};

/// If a kind has more tags and legend keys than this, only the whole kind and those that `needs` lists are tested.
const MAX_SUBGROUPS: usize = 16;

/// One help that a win may be able to do without.
pub struct LevelHelp {
    /// The name by which `needs` would list it.
    pub name: String,
    pub kind: HelpKind,
    /// The entities that give the help. There are none for a move.
    pub entities: Vec<Id>,
    /// Whether the level's `needs` lists it.
    pub is_needed: bool,
}

/// A name in a level's `needs` is known, but isn't something that a win could do without.
#[derive(Debug)]
pub enum NeedError {
    /// Ladders are terrain, so they are needed by the name of their move.
    Ladder,
    /// The name stands for entities of a kind that doesn't help the player, such as doors.
    NotAHelp { kind: String },
}

impl Detail for NeedError {}

impl LevelHelp {
    fn new(level: &Level, name: &str, kind: HelpKind, entities: Vec<Id>) -> Self {
        Self { name: name.into(), kind, entities, is_needed: is_listed(name, &level.spec().needs) }
    }

    /// If this help is only some entities of a kind, returns the name of that kind. For "the keys tagged red", that is
    /// "key".
    pub fn parent_kind(&self) -> Option<&'static str> {
        match self.kind {
            HelpKind::Tag { kind, .. } | HelpKind::LegendKey { kind, .. } => Some(kind),
            _ => None,
        }
    }
}

/// Checks the names in two settings of `level`: `needs`, which lists what a win must use, and `optional`, which lists
/// what it may do without. It fails if a name is unknown, or if a need names nothing that helps the player.
pub fn validate_needs(level: &Level) -> Result<(), Problem> {
    if !level.spec().needs.is_empty() || !level.spec().optional.is_empty() {
        helps_to_test(level)?;
    }
    Ok(())
}

/// Lists the moves, kinds and tags that the `needs` of `level` could name.
pub fn possible_needs(level: &Level) -> Vec<String> {
    let helps = move_helps(level).into_iter().chain(entity_helps(level));
    helps.filter(|help| !matches!(help.kind, HelpKind::LegendKey { .. })).map(|help| help.name).collect()
}

/// Lists the helps that a playtest should try to win `level` without. They are those that its `needs` lists, and those
/// that are there to bar the way or to teach, unless its `optional` lists them.
///
/// It fails if a name in either setting can't be used.
pub fn helps_to_test(level: &Level) -> Result<Vec<LevelHelp>, Problem> {
    let mut helps = move_helps(level);
    helps.extend(entity_helps(level));

    let mut absent_helps = Vec::new();
    for need in &level.spec().needs {
        if !helps.iter().any(|help| names_match(&help.name, &need.name)) {
            absent_helps.push(help_for_unmatched_need(level, need, &helps)?);
        }
    }
    helps.extend(absent_helps);

    validate_optional(level, &helps)?;
    let is_optional = |name: &str| is_listed(name, &level.spec().optional);
    let needed_groups: Vec<Vec<Id>> = helps
        .iter()
        .filter(|help| help.is_needed && !help.entities.is_empty())
        .map(|help| help.entities.clone())
        .collect();
    let optional_entities: Vec<Id> =
        helps.iter().filter(|help| is_optional(&help.name)).flat_map(|help| help.entities.clone()).collect();
    helps.retain(|help| {
        let has_only_optional_entities =
            !help.entities.is_empty() && help.entities.iter().all(|id| optional_entities.contains(id));
        let is_silenced = is_optional("skip") || is_optional(&help.name) || has_only_optional_entities;
        help.is_needed
            || (bars_the_way_or_teaches(help, level) && !is_silenced && !needed_groups.contains(&help.entities))
    });
    Ok(helps)
}

/// Returns whether `help` is a key, a switch or a power, or a move that the level's tuning turns on. A designer who adds
/// one of those means it to be used, whereas a spring or a ladder may be only one way among several.
fn bars_the_way_or_teaches(help: &LevelHelp, level: &Level) -> bool {
    if help.kind == HelpKind::Move {
        let Ok(default_tuning) = Tuning::new(&TuningSpec::default(), level.tuning().ticks_per_second) else {
            return false;
        };
        let mut abilities = level.abilities().iter().filter(|ability| ability.name == help.name);
        return abilities.any(|ability| {
            ability.moves.is_enabled_by(level.tuning()) && !ability.moves.is_enabled_by(&default_tuning)
        });
    }
    let mut parts = help.entities.iter().map(|&id| level.part(id));
    parts.any(|part| part.granted_power().is_some() || solids_opened_by(part, level).next().is_some())
}

/// Returns the doors and platforms that wait for the tag of `trigger`.
pub fn solids_opened_by<'a>(trigger: &'a Part, level: &'a Level) -> impl Iterator<Item = &'a Part> {
    level
        .parts()
        .iter()
        .filter(|part| trigger.tag.is_some() && part.declared.needs_tag == trigger.tag && is_solid(part))
}

/// Lists the moves, such as the dash, that a win of `level` might use or do without. Running and jumping aren't listed.
///
/// An ability is left out if it can't help: it takes the player no further, has no button, and isn't a conveyor's. It
/// is kept anyway if the level's `needs` setting lists it.
fn move_helps(level: &Level) -> Vec<LevelHelp> {
    let mut helps: Vec<LevelHelp> = Vec::new();
    let moveset = level.best_moveset();
    for (ability, reach) in moveset.declared_reaches(level.abilities()) {
        let is_conveyor = level.material(ability.material).is_some_and(|material| material.conveyor_speed != 0);
        let can_help = reach != Reach::nothing() || ability.moves.buttons != Buttons::NONE || is_conveyor;
        let help = LevelHelp::new(level, ability.name, HelpKind::Move, Vec::new());
        if (can_help || help.is_needed) && helps.iter().all(|earlier| earlier.name != help.name) {
            helps.push(help);
        }
    }
    helps
}

/// Lists the groups of entities that a win of `level` might use or do without. Each helpful kind, such as the spring,
/// is one group. It is followed by its smaller groups, which share a tag or a key in the level's legend.
fn entity_helps(level: &Level) -> Vec<LevelHelp> {
    let mut parts_by_kind: BTreeMap<&'static str, Vec<&Part>> = BTreeMap::new();
    for part in level.parts() {
        if helps_directly(part) || (is_listed(part.kind, &level.spec().needs) && may_help_indirectly(part)) {
            parts_by_kind.entry(part.kind).or_default().push(part);
        }
    }
    parts_by_kind.into_iter().flat_map(|(kind, parts)| helps_of_kind(level, kind, &parts)).collect()
}

/// Lists the groups of one `kind` of entity that a playtest should try to win without. `parts` describes the level's
/// entities of that kind. The first group is all of them. Then comes one for each tag, and one for each legend key (the
/// name by which the level's file places them).
///
/// A group with the same entities as an earlier one is left out, and so are all the smaller groups if there are very
/// many. A group that the level's `needs` or `optional` lists is always kept.
fn helps_of_kind(level: &Level, kind: &'static str, parts: &[&Part]) -> Vec<LevelHelp> {
    let mut by_tag: BTreeMap<String, Vec<Id>> = BTreeMap::new();
    let mut by_legend_key: BTreeMap<String, Vec<Id>> = BTreeMap::new();
    for part in parts {
        let Some(thing_index) = part.thing_index else { continue };
        let thing = &level.spec().things[thing_index];
        if part.tag.is_some()
            && let Some(tag) = thing.parameters.get("tag")
        {
            let tag_name = match &tag.value {
                Value::Text(text) => text.clone(),
                other => other.to_string(),
            };
            by_tag.entry(tag_name).or_default().push(part.entity.id);
        }
        if let Some(key) = &thing.key {
            by_legend_key.entry(key.to_string()).or_default().push(part.entity.id);
        }
    }
    let mut subgroups = Vec::new();
    for (tag, ids) in by_tag {
        subgroups.push(LevelHelp::new(level, &tag, HelpKind::Tag { kind, count: ids.len() }, ids));
    }
    for (key, ids) in by_legend_key {
        subgroups.push(LevelHelp::new(level, &key, HelpKind::LegendKey { kind, count: ids.len() }, ids));
    }

    let all_ids = parts.iter().map(|part| part.entity.id).collect();
    let mut helps = vec![LevelHelp::new(level, kind, HelpKind::WholeKind { count: parts.len() }, all_ids)];
    let has_few_subgroups = subgroups.len() <= MAX_SUBGROUPS;
    for subgroup in subgroups {
        let is_named = subgroup.is_needed || is_listed(&subgroup.name, &level.spec().optional);
        if is_named || (has_few_subgroups && helps.iter().all(|help| help.entities != subgroup.entities)) {
            helps.push(subgroup);
        }
    }
    helps
}

/// Handles a `need`, an entry in the level's list of what a win must use, that matches none of the moves and entities
/// which the level has `offered`.
///
/// If it names death, or a move or a kind that the level lacks, this returns a help with no entities. Any win without a
/// death is then reported as skipping it. Any other name is an error.
fn help_for_unmatched_need(level: &Level, need: &NamedAid, offered: &[LevelHelp]) -> Result<LevelHelp, Problem> {
    let kinds = level.kinds().placeable().map(|kind| kind.name());
    let absent_kinds = kinds.filter(|&kind| level.parts().iter().all(|part| part.kind != kind));
    let abilities = level.kinds().abilities().iter().map(|ability| ability.name());
    let absent_names: Vec<&str> = absent_kinds.chain(abilities).collect();
    if let Some(name) = absent_names.iter().find(|name| names_match(name, &need.name)) {
        return Ok(LevelHelp::new(level, name, HelpKind::Absent, Vec::new()));
    }
    if names_match(DEATH_NEED, &need.name) {
        return Ok(LevelHelp::new(level, DEATH_NEED, HelpKind::Death, Vec::new()));
    }

    let named_thing = level.spec().things.iter().find(|thing| {
        names_match(&thing.kind, &need.name) || thing.key.as_deref().is_some_and(|key| names_match(key, &need.name))
    });
    let problem = if names_match("ladder", &need.name) {
        Problem::new(NeedError::Ladder)
    } else if let Some(thing) = named_thing {
        Problem::new(NeedError::NotAHelp { kind: thing.kind.clone() })
    } else {
        let mut suggestions: Vec<&str> = offered.iter().map(|help| help.name.as_str()).collect();
        suggestions.push(DEATH_NEED);
        // The many kinds that the level lacks would clutter the list, so one is added only if the need is a typo of it.
        for name in absent_names {
            if strsim::damerau_levenshtein(name, &need.name.to_lowercase()) <= 1 && !suggestions.contains(&name) {
                suggestions.push(name);
            }
        }
        unknown_name("need", &need.name, suggestions)
    };
    Err(problem.at(need.place.clone()))
}

/// Checks a level's `optional` setting, which lists what a win may do without. It fails if a name there is neither a
/// move, nor a kind, nor a sort of finding, nor one of the level's `helps`.
///
/// One list may serve a whole game, so a name needn't occur in this level. A single character is always accepted, since
/// it may be a legend key of another level.
fn validate_optional(level: &Level, helps: &[LevelHelp]) -> Result<(), Problem> {
    let mut help_names: BTreeSet<&str> = helps.iter().map(|help| help.name.as_str()).collect();
    help_names.extend(FindingKind::NAMES);
    for ability in level.kinds().abilities() {
        help_names.insert(ability.name());
    }
    for NamedAid { name, place } in &level.spec().optional {
        let is_known = help_names.iter().any(|known| names_match(known, name))
            || level.kinds().placeable().any(|kind| names_match(kind.name(), name));
        if !is_known && name.chars().count() > 1 {
            return Err(unknown_name("name", name, help_names).at(place.clone()));
        }
    }
    Ok(())
}

/// Returns whether `list`, which is a level's `needs` or `optional`, has an entry for `name`.
pub fn is_listed(name: &str, list: &[NamedAid]) -> bool {
    list.iter().any(|entry| names_match(name, &entry.name))
}

/// Returns whether the user's `typed` text means `name`. Letter case matters only for a single character, since `s` and
/// `S` can be different legend keys.
fn names_match(name: &str, typed: &str) -> bool {
    name == typed || (name.chars().count() > 1 && name.to_lowercase() == typed.to_lowercase())
}

/// Returns whether the entity that `part` describes helps the player, by carrying them, launching them or opening a
/// door. This goes by its declared `Aid`, which is its kind's promise of what it can do for the player.
fn helps_directly(part: &Part) -> bool {
    match (part.declared.aid, part.declared.range) {
        // `Footing` means a solid that the player can stand on.
        (Aid::Footing, Range::Within(_)) => !is_door(part),
        // Keys and switches do nothing to the player, but have the tag of what they open.
        (Aid::Nothing, _) => part.tag.is_some(),
        (Aid::Wins | Aid::Checkpoint | Aid::Unknown, _) => false,
        _ => true,
    }
}

/// Returns whether the entity that `part` describes may help the player by acting on other entities, as a lever does.
/// Goals and checkpoints don't count. Nor does an entity that the level's file didn't place, such as a sentry's shot.
fn may_help_indirectly(part: &Part) -> bool {
    let is_placed_by_the_level = part.thing_index.is_some();
    let may_act_on_other_entities = !part.declared.meets_only_the_guy || part.declared.states.is_some();
    let is_goal_or_checkpoint = matches!(part.declared.aid, Aid::Wins | Aid::Checkpoint);
    is_placed_by_the_level && may_act_on_other_entities && !is_goal_or_checkpoint
}
