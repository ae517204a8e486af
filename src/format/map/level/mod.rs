//! From a map whose pieces have roles to a level: first the terrain, then the start and the things that stand on it.

pub mod doubts;
mod ladders;
mod notes;
mod places;
mod portals;
pub mod provenance;
mod ramps;
pub mod terrain;
mod things;
mod tracing;

use std::collections::BTreeSet;

use super::roles::decision::RoleDecisions;
use super::roles::{self, rivals};
use super::{grid::CellPaint, infinite, model::EditorMap, wording::listed};
use crate::format::settings::LevelSettings;
use crate::rules::{Kinds, LevelSpec, Problem, Room, Tile};
use provenance::Provenance;
use things::Placer;

/// The level, and what its art must know of how it was made.
pub fn build_spec<'a>(
    map: &'a EditorMap,
    settings: &LevelSettings,
    kinds: &Kinds,
) -> Result<(LevelSpec, Provenance<'a>), Problem> {
    let settings = &settings.for_rooms(&map.room_names());
    let decided = roles::decide_roles(map, &settings.legend, kinds);
    spec_of(map, &decided, settings, kinds).or_else(|problem| {
        // Another game's ground may be all of class `Crate`.
        let by_words = roles::decide_without_namesakes(map, &settings.legend, kinds);
        let pairs = decided.iter().flatten().zip(by_words.iter().flatten());
        let changed: BTreeSet<&str> =
            pairs.filter(|(one, other)| one.role.name() != other.role.name()).map(|(it, _)| &*it.piece.class).collect();
        let Some(Ok((mut spec, provenance))) = (!changed.is_empty()).then(|| spec_of(map, &by_words, settings, kinds))
        else {
            return Err(problem);
        };
        let (classes, cause) = (listed(changed), problem.cause.as_str().split([':', ';']).next().unwrap_or_default());
        spec.notes.insert(
            0,
            format!("things of class {classes} are guessed by their words; as kinds they give: {cause}").into(),
        );
        Ok((spec, provenance))
    })
}

fn spec_of<'a>(
    map: &'a EditorMap,
    decided: &RoleDecisions,
    settings: &LevelSettings,
    kinds: &Kinds,
) -> Result<(LevelSpec, Provenance<'a>), Problem> {
    let mut placer = Placer::new(map, decided, &settings.legend, kinds)?;
    let (mut remarks, mut paints) = (Vec::new(), Vec::new());
    for (layer, decisions) in map.layers.iter().zip(decided) {
        let of_layer = decisions.iter().map(|decision| placer.paint_of(decision, &layer.labels[0].place));
        paints.push(of_layer.collect::<Result<Vec<_>, _>>()?);
        remarks.push(std::mem::take(&mut placer.remarks));
    }
    let has_opened;
    (placer.spec.terrain, has_opened) = terrain::lay(map, decided, &paints, settings, kinds, &mut remarks)?;
    if !map.rooms.is_empty() {
        let rooms = map.rooms.iter().map(|room| Room { name: room.map.name.clone(), area: room.area() });
        placer.spec.terrain.divide_into_rooms(rooms.collect())?;
    }
    for (number, ((layer, decisions), remarks)) in map.layers.iter().zip(decided).zip(&mut remarks).enumerate() {
        placer.layer(number, layer, decisions)?;
        remarks.append(&mut placer.remarks);
    }
    let mut notes = notes::all(map, decided, &remarks, &settings.legend, kinds);
    notes.extend(has_opened.then(|| "a ladder that is painted right through a floor opens it".into()));
    let mut doubts = doubts::of_things(map, decided, kinds);
    let is_marked = !decided.iter().flatten().any(rivals::is_a_doubtful_start);
    doubts.extend(doubts::of_start(if is_marked { &placer.starts } else { &[] }).filter(|_| !settings.has_start()));
    let spec = settings.clone().apply(LevelSpec { notes, doubts, ..placer.spec })?;
    let spec = match map.infinite_origin {
        Some(origin) => infinite::add_sky(spec, origin, kinds)?,
        None => spec,
    };
    let is_touched = |paint: &Option<CellPaint>| paint.is_some_and(|it| it.tile > Tile::Decor || it.material != 0);
    let terrain = paints.iter().map(|paints| paints.iter().map(is_touched).collect()).collect();
    Ok((spec, Provenance { map, is_terrain: terrain, placements: placer.actors }))
}
