//! Finds the ground that no word names, by where things stand and what lies over what.

use glam::{DVec2, IVec2};

use super::decision::{RoleDecision, RoleDecisions, RoleReason};
use crate::format::legend::Role;
use crate::format::map::grid::{CellPaint, TerrainRasterizer, rasterize_layer};
use crate::format::map::model::{EditorMap, MapLayer, OutlineForm, Piece};
use crate::format::map::words::is_foreground_name;
use crate::rules::{Kinds, Terrain, Tile};

/// Only so many layers, the largest, are tried as the ground.
const MOST_LAYERS: usize = 12;
/// And only so many things are asked what they stand on.
const MOST_WITNESSES: usize = 200;
/// A thing that is drawn this many rows above the ground still stands on it.
const DROP: i32 = 2;

/// Makes solid what has no role but is plainly ground.
pub fn find_ground(map: &EditorMap, decided: &mut RoleDecisions, kinds: &Kinds) {
    if !take_boxes_over_tiles(map, decided, kinds) {
        take_layers_underfoot(map, decided, kinds);
    }
}

/// The cells of the pieces of `layers` that are `chosen`.
pub fn footprint<'a, 'c: 'a>(
    map: &EditorMap,
    layers: impl IntoIterator<Item = (&'a MapLayer, impl AsRef<[RoleDecision<'c>]>)>,
    chosen: impl Fn(&MapLayer, &RoleDecision) -> bool,
) -> Terrain {
    let mut canvas = TerrainRasterizer::new(map.terrain.clone());
    for (layer, decisions) in layers {
        let paints = decisions
            .as_ref()
            .iter()
            .map(|it| chosen(layer, it).then_some(CellPaint { tile: Tile::Solid, material: 0 }));
        let paints: Vec<_> = paints.collect();
        // What is too large to paint is refused when the terrain is made.
        if paints.iter().any(Option::is_some) && rasterize_layer(layer, &paints, &mut canvas).is_err() {
            break;
        }
    }
    canvas.terrain
}

pub fn solid_cells(map: &EditorMap, decided: &RoleDecisions, kinds: &Kinds) -> Terrain {
    footprint(map, map.layers.iter().zip(decided), |_, it| it.tile(kinds) == Some(Tile::Solid))
}

pub fn filled(terrain: &Terrain) -> usize {
    terrain.rows().flatten().filter(|&&tile| tile == Tile::Solid).count()
}

pub fn fills_the_sky(cells: usize, map: &EditorMap) -> bool {
    cells * 10 > map.cell_count() * 9
}

/// Plain boxes and polygons are solid if nearly all of their layer's lie over tiles that are drawn. Says whether those
/// are most of the ground.
fn take_boxes_over_tiles(map: &EditorMap, decided: &mut RoleDecisions, kinds: &Kinds) -> bool {
    let is_plain = |it: &RoleDecision| {
        let Piece { class, name, tile, object, .. } = it.piece;
        let has_area =
            object.as_ref().is_some_and(|it| it.form != OutlineForm::Line && it.bounds().0.cmplt(it.bounds().1).all());
        it.reason == RoleReason::Unknown && class.is_empty() && name.is_empty() && tile.is_none() && has_area
    };
    let plain: Vec<usize> =
        (0..decided.len()).filter(|&index| decided[index].iter().any(is_plain)).take(MOST_LAYERS).collect();
    if plain.is_empty() {
        return false;
    }
    let is_drawn = |layer: &MapLayer, it: &RoleDecision| {
        let is_tile = it.piece.object.is_none() && !fills_the_sky(layer.piece_count(), map);
        is_tile && (it.is_ground(kinds) || may_be_ground(layer, it))
    };
    let (drawn, mut covered) = (footprint(map, map.layers.iter().zip(&*decided), is_drawn), 0);
    for index in plain {
        let boxes = footprint(map, [(&map.layers[index], &decided[index])], |_, it| is_plain(it));
        let pairs = boxes.rows().flatten().zip(drawn.rows().flatten());
        let over_tiles = pairs.filter(|&(&one, &other)| one == Tile::Solid && other == Tile::Solid).count();
        if over_tiles > 0 && over_tiles * 5 >= filled(&boxes) * 4 {
            decided[index].iter_mut().filter(|it| is_plain(it)).for_each(|it| it.make_solid(RoleReason::BoxOverTiles));
            covered += over_tiles;
        }
    }
    covered * 4 >= filled(&drawn).max(1)
}

/// Tiles and cells with no role, or that are only called the foreground.
fn may_be_ground(layer: &MapLayer, decision: &RoleDecision) -> bool {
    let is_in_front = match decision.reason {
        RoleReason::Layer(out) => is_foreground_name(&layer.labels[out].name),
        RoleReason::Class => is_foreground_name(&decision.piece.class),
        _ => false,
    };
    decision.piece.object.is_none() && (decision.reason == RoleReason::Unknown || is_in_front)
}

/// Takes the layer that the most things stand on, for as long as there are things with nothing else to stand on.
fn take_layers_underfoot(map: &EditorMap, decided: &mut RoleDecisions, kinds: &Kinds) {
    let count = |index: usize, decided: &RoleDecisions| -> usize {
        decided[index].iter().filter(|it| may_be_ground(&map.layers[index], it)).map(|it| it.piece.count).sum()
    };
    let mut layers: Vec<usize> = (0..decided.len()).filter(|&index| count(index, decided) > 0).collect();
    layers.sort_by_key(|&index| std::cmp::Reverse(count(index, decided)));
    layers.truncate(MOST_LAYERS);
    if layers.is_empty() {
        return;
    }
    let (witnesses, ground) =
        (witnesses(map, decided), footprint(map, map.layers.iter().zip(&*decided), |_, it| it.is_ground(kinds)));
    let mut known = filled(&ground);
    let mut start_falls = witnesses.iter().any(|it| it.is_start && !it.is_above(&ground));
    let mut waiting: Vec<bool> = witnesses.iter().map(|it| !it.stands_on(&ground)).collect();

    let look_at = |&index: &usize| {
        let cells = footprint(map, [(&map.layers[index], &decided[index])], may_be_ground);
        let bears: Vec<bool> = witnesses.iter().map(|it| it.stands_on(&cells)).collect();
        let buries = witnesses.iter().filter(|it| it.is_buried_in(&cells)).count();
        let is_named =
            decided[index].iter().any(|it| it.reason != RoleReason::Unknown && may_be_ground(&map.layers[index], it));
        Candidate { index, cells: filled(&cells), bears, buries, is_named }
    };
    let mut candidates: Vec<Candidate> =
        layers.iter().map(look_at).filter(|it| !fills_the_sky(it.cells, map)).collect();
    loop {
        let borne: i64 = witnesses.iter().zip(&waiting).filter(|(_, waits)| !**waits).map(|(it, _)| it.weight()).sum();
        let gain = |it: &Candidate| {
            let more = it.bears.iter().zip(&waiting).zip(&witnesses).filter(|((bears, waits), _)| **bears && **waits);
            more.map(|(_, witness)| witness.weight()).sum::<i64>() - it.buries as i64
        };
        let is_little = known < ground.size().x as usize;
        let is_needed = |it: &Candidate| match known {
            0 => gain(it) >= 0,
            _ => gain(it) > 0 && start_falls || gain(it) > borne && is_little && it.cells >= 4 * known,
        };
        let best = (0..candidates.len()).filter(|&at| is_needed(&candidates[at]));
        let Some(best) = best.max_by_key(|&at| (gain(&candidates[at]), !candidates[at].is_named, candidates[at].cells))
        else {
            return;
        };
        let Candidate { index, cells, bears, .. } = candidates.swap_remove(best);
        let reason = if bears.contains(&true) { RoleReason::ThingsStandOnIt } else { RoleReason::MostLikeGround };
        decided[index]
            .iter_mut()
            .filter(|it| may_be_ground(&map.layers[index], it))
            .for_each(|it| it.make_solid(reason));
        leave_floating_tiles(map, &map.layers[index], &mut decided[index], reason);
        waiting.iter_mut().zip(&bears).for_each(|(waits, bears)| *waits &= !bears);
        start_falls &= witnesses.iter().zip(&waiting).any(|(it, &waits)| it.is_start && waits);
        known += cells;
    }
}

/// In a layer that was taken as ground for this `reason`, a tile that mostly hangs alone in the air is more
/// likely something to pick up.
fn leave_floating_tiles(map: &EditorMap, layer: &MapLayer, decisions: &mut [RoleDecision], reason: RoleReason) {
    let (ground, mut alone) =
        (footprint(map, [(layer, &*decisions)], |_, it| it.reason == reason), vec![0; decisions.len()]);
    for (piece, min, max) in layer.filled_cells() {
        let cell = min.midpoint(max).floor().clamp(DVec2::splat(-9.0), DVec2::splat(1e6)).as_ivec2();
        alone[piece] += usize::from(
            IVec2::AXES.iter().all(|&side| ground.get(cell + side).max(ground.get(cell - side)) != Tile::Solid),
        );
    }
    for (decision, alone) in
        decisions.iter_mut().zip(alone).filter(|(it, _)| it.reason == reason && it.piece.tile.is_some())
    {
        if alone >= 4 && alone * 3 >= decision.piece.count * 2 && decision.piece.count * 4 <= layer.piece_count() {
            decision.leave_out(RoleReason::Floating);
        }
    }
}

struct Candidate {
    index: usize,
    cells: usize,
    /// Whether each witness stands on it, and how many are inside it.
    bears: Vec<bool>,
    buries: usize,
    /// Whether it is called the foreground, which is less likely than a layer with no known name.
    is_named: bool,
}

/// The start or a thing, which is likely to be on the ground and not in it.
pub struct Witness {
    cell: IVec2,
    pub is_start: bool,
    pub is_goal: bool,
}

impl Witness {
    fn weight(&self) -> i64 {
        if self.is_start { 3 } else { 1 }
    }

    pub fn stands_on(&self, ground: &Terrain) -> bool {
        let is_solid = |down: i32| ground.get(self.cell + IVec2::Y * down) == Tile::Solid;
        (0..=DROP + 1).any(|down| is_solid(down) && !is_solid(down - 1))
    }

    pub fn is_above(&self, ground: &Terrain) -> bool {
        (self.cell.y..ground.size().y).any(|y| ground.get(self.cell.with_y(y)) == Tile::Solid)
    }

    fn is_buried_in(&self, ground: &Terrain) -> bool {
        [0, -1].into_iter().all(|down| ground.get(self.cell + IVec2::Y * down) == Tile::Solid)
    }
}

pub fn witnesses(map: &EditorMap, decided: &RoleDecisions) -> Vec<Witness> {
    let mut all = Vec::new();
    for (layer, decisions) in map.layers.iter().zip(decided) {
        let witness = |decision: &RoleDecision, feet: DVec2| {
            let cell = (feet - DVec2::Y / 64.0).floor().clamp(DVec2::splat(-9.0), DVec2::splat(1e6)).as_ivec2();
            (!matches!(decision.role, Role::Tile(_) | Role::Slope(_))).then(|| Witness {
                cell,
                is_start: decision.role.name() == "start",
                is_goal: decision.role.name() == "goal",
            })
        };
        let feet =
            |it: &RoleDecision| it.piece.object.as_ref().map(|object| object.centre().with_y(object.bounds().1.y));
        all.extend(decisions.iter().filter_map(|it| witness(it, feet(it)?)));
        if decisions.iter().any(|it| it.piece.object.is_none() && witness(it, DVec2::ZERO).is_some()) {
            let cells = layer
                .filled_cells()
                .filter_map(|(piece, min, max)| witness(&decisions[piece], min.midpoint(max).with_y(max.y)));
            all.extend(cells.take(MOST_WITNESSES));
        }
    }
    all.sort_by_key(|it| !it.is_start);
    all.truncate(MOST_WITNESSES);
    all
}
