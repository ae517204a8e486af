//! Builds a level from a map.
//!
//! How it works:
//!
//! 1. `roles` decides what each piece is.
//! 2. `terrain` lays the ground, with the help of `exact_shapes`, `ramps` and `ladders`.
//! 3. `things` places the start and the things on that ground, with the help of `areas` and `portals`.
//! 4. `notes`, `doubts` and `assumptions` record what was guessed.

mod areas;
pub mod assumptions;
pub mod doubts;
mod exact_shapes;
mod ladders;
pub mod notes;
mod portals;
pub mod provenance;
mod ramps;
mod start;
pub mod terrain;
mod things;

use std::collections::BTreeSet;

use super::roles::ambiguous_names::AmbiguousKinds;
use super::roles::decision::RoleDecisions;
use super::roles::{self, RoleOptions};
use super::{grid::CellPaint, infinite, model::EditorMap};
use crate::format::settings::LevelSettings;
use crate::rules::{Kinds, LevelSpec, Problem, Room, Tile};
use notes::{LayerNotes, RoleNote};
use provenance::Provenance;
use things::ThingPlacer;

/// Builds the level that `map` and its `settings` describe. Also returns which pieces each part of the level came from.
///
/// If that fails, it tries once more with classes such as `Crate` read as ordinary words rather than as kinds, because
/// another game's ground may be all crates.
pub fn build_spec<'a>(
    map: &'a EditorMap,
    settings: &LevelSettings,
    kinds: &Kinds,
) -> Result<(LevelSpec, Provenance<'a>), Problem> {
    let settings = &settings.for_rooms(&map.room_names());
    let options = RoleOptions { ambiguous_kinds: AmbiguousKinds::AsKinds, has_goal_setting: settings.has_goal() };
    let decided = roles::decide_roles_with(map, &settings.legend, kinds, options);
    let problem = match build_from_decisions(map, &decided, settings, kinds) {
        Ok(built) => return Ok(built),
        Err(problem) => problem,
    };

    let by_words = roles::decide_roles_with(
        map,
        &settings.legend,
        kinds,
        RoleOptions { ambiguous_kinds: AmbiguousKinds::AsWords, ..options },
    );
    let classes = classes_with_different_roles(&decided, &by_words);
    if classes.is_empty() {
        return Err(problem);
    }
    let Ok((mut spec, provenance)) = build_from_decisions(map, &by_words, settings, kinds) else { return Err(problem) };
    spec.notes.insert(0, RoleNote::KindsReadAsWords { classes, error_as_kinds: problem.cause }.into());
    Ok((spec, Provenance { ambiguous_kinds: AmbiguousKinds::AsWords, ..provenance }))
}

/// Returns, in sorted order, the classes of the pieces whose roles differ between two sets of decisions about one map.
fn classes_with_different_roles(first: &RoleDecisions, second: &RoleDecisions) -> Vec<String> {
    let mut classes = BTreeSet::new();
    for (one, other) in first.iter().flatten().zip(second.iter().flatten()) {
        if one.role.name() != other.role.name() {
            classes.insert(one.piece.class.as_str());
        }
    }
    classes.into_iter().map(String::from).collect()
}

/// Builds a level from `map`, whose pieces have the `decided` roles: first its terrain, then its things, then its
/// notes.
fn build_from_decisions<'a>(
    map: &'a EditorMap,
    decided: &RoleDecisions,
    settings: &LevelSettings,
    kinds: &Kinds,
) -> Result<(LevelSpec, Provenance<'a>), Problem> {
    let mut placer = ThingPlacer::new(map, decided, &settings.legend, kinds)?;
    let mut layer_notes = vec![LayerNotes::new(); map.layers.len()];

    let mut paints = Vec::new();
    for (index, layer) in map.layers.iter().enumerate() {
        paints.push(placer.terrain_paints(layer, &decided[index], &mut layer_notes[index])?);
    }
    let laid = terrain::lay_terrain(map, decided, &paints, settings, kinds, &mut layer_notes)?;
    placer.spec.terrain = laid.terrain;
    if !map.rooms.is_empty() {
        let rooms = map.rooms.iter().map(|room| Room { name: room.map.name.clone(), area: room.area() });
        placer.spec.terrain.divide_into_rooms(rooms.collect())?;
    }

    for (index, layer) in map.layers.iter().enumerate() {
        placer.place_layer(index, layer, &decided[index], &mut layer_notes[index])?;
    }

    let mut notes = notes::collect_notes(map, decided, layer_notes, &settings.legend, kinds);
    if laid.ladder_opens_floor {
        notes.push(RoleNote::LadderOpensFloor.into());
    }
    let mut doubts = doubts::doubts_about_pieces(map, decided, kinds);
    if !settings.has_start()
        && let Some(doubt) = doubts::doubt_about_start(&placer.starts)
    {
        doubts.push(doubt);
    }

    let mut spec = settings.clone().apply(LevelSpec { notes, doubts, ..placer.spec })?;
    if let Some(origin) = map.infinite_origin {
        spec = infinite::add_sky(spec, origin, kinds)?;
    }
    doubts::drop_doubts_at_start_and_goal(&mut spec, settings);
    assumptions::add_assumptions(&mut spec, map, decided, settings, kinds);
    let is_terrain = paints.iter().map(|layer_paints| layer_paints.iter().map(is_touchable).collect()).collect();
    Ok((spec, Provenance { map, is_terrain, placements: placer.placements, ambiguous_kinds: AmbiguousKinds::AsKinds }))
}

/// Returns whether a piece with this `paint` is terrain that affects the player, rather than decor or a thing.
fn is_touchable(paint: &Option<CellPaint>) -> bool {
    // The tiles after `Decor` are spikes, ladders and ground. A material other than 0 is something such as water.
    paint.is_some_and(|paint| paint.tile > Tile::Decor || paint.material != 0)
}
