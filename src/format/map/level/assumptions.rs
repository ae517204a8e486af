//! Lists the guesses about a map that a verdict rests on, and makes those that have no other home: the start and the lock.

use std::collections::BTreeSet;

use glam::IVec2;

use super::start::guess_start;
use crate::format::map::model::EditorMap;
use crate::format::map::roles::conflicts::is_doubtful_start;
use crate::format::map::roles::decision::{RoleDecisions, RoleReason};
use crate::format::map::roles::pictures::{UnknownTiles, classify_unknown_tiles};
use crate::format::map::roles::selectors::key_for_decision;
use crate::format::map::words::{DOOR, ExitWord, GOAL, KEY, is_lock_name};
use crate::format::settings::{GoalNeeds, LevelSettings};
use crate::rules::{Assumption, Detail, Kinds, LevelSpec, Thing, Tile, Topic};

/// What is assumed of a map. It displays as a statement, and [`GuessAdvice`] says how to settle it.
#[derive(Clone, Debug)]
pub enum MapGuess {
    /// No word names the ground, so this layer was chosen.
    Ground {
        layer: String,
    },
    /// A layer with no role lies behind the ground.
    Picture {
        layer: String,
    },
    /// An IntGrid value with no known name is solid, beside a more common one. `key` selects it in a legend.
    SolidValue {
        key: String,
    },
    /// No start is marked.
    Start {
        cell: IVec2,
    },
    /// The only start has a name such as `BatSpawn`. `key` selects it in a legend.
    StartByName {
        key: String,
    },
    /// Nothing is called a goal, so what `key` selects was chosen for a word such as `door`.
    Goal {
        key: String,
        cell: IVec2,
    },
    GoalInGround {
        cell: IVec2,
    },
    /// A key has no door, so it is taken to unlock the goal.
    GoalNeedsKey,
    /// The goal has a `property` that suggests a lock.
    GoalIsOpen {
        property: String,
    },
    /// The map has several keys and several doors, and nothing pairs them.
    AnyKeyOpensAnyDoor,
    DefaultMoves,
}

impl Detail for MapGuess {}

/// How to confirm or correct a guess.
pub struct GuessAdvice(pub MapGuess);

impl Detail for GuessAdvice {}

/// Gives the finished level `spec` a start and a lock on its goal if it needs them, and records all that is assumed of it.
pub fn add_assumptions(
    spec: &mut LevelSpec,
    map: &EditorMap,
    decided: &RoleDecisions,
    settings: &LevelSettings,
    kinds: &Kinds,
) {
    for (index, tiles) in classify_unknown_tiles(map, decided, kinds).into_iter().enumerate() {
        let layer = map.layers[index].name().to_owned();
        let has_reason = |reason: RoleReason| decided[index].iter().any(|decision| decision.reason == reason);
        if has_reason(RoleReason::MostLikeGround) {
            assume(spec, Topic::Ground, MapGuess::Ground { layer });
        } else if has_reason(RoleReason::ThingsStandOnIt) {
            // Things do stand on this layer, but some of its tiles may be scenery that is taken for a wall.
            assume_if_not_won(spec, Topic::Ground, MapGuess::Ground { layer });
        } else if tiles == UnknownTiles::ProbablyArt {
            assume_if_not_won(spec, Topic::Pieces, MapGuess::Picture { layer });
        }
    }

    let mut pieces = map.layers.iter().zip(decided).flat_map(|(layer, all)| all.iter().map(move |one| (layer, one)));
    let values = pieces.clone().filter(|(_, decision)| decision.piece.int_grid.is_some() && decision.is_plain_solid());
    let main_value = values
        .clone()
        .max_by_key(|(_, decision)| decision.piece.count)
        .map(|(layer, main)| (layer.name(), main.piece.int_grid));
    let other_values = values.filter(|(layer, decision)| {
        decision.reason == RoleReason::IntGridDefault && Some((layer.name(), decision.piece.int_grid)) != main_value
    });
    for key in BTreeSet::from_iter(other_values.map(|(layer, decision)| key_for_decision(map, layer, decision))) {
        assume(spec, Topic::Pieces, MapGuess::SolidValue { key });
    }

    if spec.start.is_none() {
        spec.start = guess_start(spec);
        if let Some(cell) = spec.start {
            assume(spec, Topic::Start, MapGuess::Start { cell });
        }
    } else if !settings.has_start()
        && let Some((layer, start)) = pieces.clone().find(|(_, decision)| is_doubtful_start(decision))
    {
        assume(spec, Topic::Start, MapGuess::StartByName { key: key_for_decision(map, layer, start) });
    }

    if let Some(area) = spec.things.iter().find(|thing| thing.kind == GOAL).map(|goal| goal.area) {
        let cell = area.standing_cell();
        if let Some((layer, goal)) =
            pieces.find(|(_, decision)| decision.reason == RoleReason::ExitWord(ExitWord::Passage))
        {
            assume(spec, Topic::Goal, MapGuess::Goal { key: key_for_decision(map, layer, goal), cell });
        } else if !settings.has_goal() && area.cells().all(|cell| spec.terrain.get(cell) == Tile::Solid) {
            assume_if_not_won(spec, Topic::Goal, MapGuess::GoalInGround { cell });
        }
        if settings.goal_needs.is_none() {
            guess_lock(spec, decided);
        }
    }
    let is_untagged = |thing: &&Thing| !thing.parameters.contains_key("tag");
    let has_several =
        |kind: &str| spec.things.iter().filter(is_untagged).filter(|thing| thing.kind == kind).count() > 1;
    if has_several(KEY) && has_several(DOOR) {
        assume(spec, Topic::Pieces, MapGuess::AnyKeyOpensAnyDoor);
    }
    if spec.tuning.typed.is_empty() {
        assume_if_not_won(spec, Topic::Moves, MapGuess::DefaultMoves);
    }
}

/// Locks the goal if the map has a key that opens nothing else. Otherwise it records any hint that the goal has a lock.
fn guess_lock(spec: &mut LevelSpec, decided: &RoleDecisions) {
    let has_kind = |kind: &str| spec.things.iter().any(|thing| thing.kind == kind);
    let has_own_lock = |kind: &str| spec.things.iter().any(|thing| thing.kind == kind && !thing.parameters.is_empty());
    if has_own_lock(GOAL) {
        return;
    }
    let has_guessed_key =
        decided.iter().flatten().any(|decision| decision.role.name() == KEY && !decision.is_from_legend());
    if has_guessed_key && has_kind(KEY) && !has_kind(DOOR) && !has_own_lock(KEY) {
        GoalNeeds::Key.apply(spec);
        return assume(spec, Topic::Lock, MapGuess::GoalNeedsKey);
    }
    let goals = decided.iter().flatten().filter(|decision| decision.role.name() == GOAL);
    let mut properties = goals.flat_map(|goal| &goal.piece.properties);
    let is_off = |text: Option<&str>| text.is_some_and(|text| ["", "0", "false"].contains(&text.trim()));
    if let Some(property) = properties.find(|property| is_lock_name(&property.name) && !is_off(property.text())) {
        assume(spec, Topic::Lock, MapGuess::GoalIsOpen { property: property.name.clone() });
    }
}

fn assume(spec: &mut LevelSpec, topic: Topic, guess: MapGuess) {
    spec.assumptions.push(assumption(topic, guess));
}

fn assume_if_not_won(spec: &mut LevelSpec, topic: Topic, guess: MapGuess) {
    spec.assumptions.push(Assumption { affects_a_win: false, ..assumption(topic, guess) });
}

fn assumption(topic: Topic, guess: MapGuess) -> Assumption {
    Assumption { topic, affects_a_win: true, advice: GuessAdvice(guess.clone()).into(), statement: guess.into() }
}
