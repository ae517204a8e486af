//! Finds the ground that no word names, from the layout of the map: where things stand, and what lies over what.

use std::cmp::Reverse;

use glam::{DVec2, IVec2};

use super::decision::{RoleDecision, RoleDecisions, RoleReason};
use super::footprint::{count_shared_cells, count_solid_cells, covers_nearly_all, layer_footprint, map_footprint};
use crate::format::legend::Role;
use crate::format::map::model::{EditorMap, MapLayer, OutlineForm};
use crate::format::map::words::{GOAL, START, is_foreground_name};
use crate::rules::{Kinds, Terrain, Tile};

/// At most this many layers are tried as the ground, to bound the work on a large map.
const MAX_CANDIDATE_LAYERS: usize = 12;
/// At most this many things are checked for what they stand on.
const MAX_STANDING_THINGS: usize = 200;
/// A thing that is drawn this many rows above the ground still counts as standing on it.
const MAX_ROWS_ABOVE_GROUND: i32 = 2;
/// As evidence for a layer, the start counts as much as this many other things.
const START_WEIGHT: i64 = 3;
/// A tile must hang alone in the air in at least this many cells to be taken for a pickup.
const MIN_FLOATING_CELLS: usize = 4;

/// Finds the ground that no name identifies, from the layout of `map`, and makes it solid in `decided`.
///
/// It first looks for unnamed boxes that were drawn over tiles, as collision boxes are. Unless those are the main
/// ground, it looks for layers of tiles that things stand on.
pub fn find_unnamed_ground(map: &EditorMap, decided: &mut RoleDecisions, kinds: &Kinds) {
    leave_out_skies(map, decided);
    let boxes_are_the_ground = make_boxes_over_tiles_solid(map, decided, kinds);
    if !boxes_are_the_ground {
        make_supporting_layers_solid(map, decided, kinds);
    }
}

/// Leaves out the sky of each layer that fills the map, so that the layer's other tiles can be tried as the ground.
fn leave_out_skies(map: &EditorMap, decided: &mut RoleDecisions) {
    for (layer, decisions) in map.layers.iter().zip(decided) {
        if let Some(sky) = sky_tile_of(layer, map).filter(|&sky| decisions[sky].reason == RoleReason::Unknown) {
            decisions[sky].leave_out(RoleReason::Sky);
        }
    }
}

/// If `layer` fills the map, and one tile is most of it, returns the index of that piece.
pub fn sky_tile_of(layer: &MapLayer, map: &EditorMap) -> Option<usize> {
    let tile_count = Some(layer.piece_count()).filter(|&count| covers_nearly_all(count, map))?;
    layer.pieces.iter().position(|piece| piece.tile.is_some() && 2 * piece.count > tile_count)
}

/// Returns the indices of the layers that hold anything, beginning with the one that is most likely meant as the ground.
pub fn likely_ground_layers(map: &EditorMap, decided: &RoleDecisions) -> Vec<usize> {
    let mut indices: Vec<usize> = (0..map.layers.len()).filter(|&index| map.layers[index].piece_count() > 0).collect();
    indices.sort_by_cached_key(|&index| {
        let layer = &map.layers[index];
        let has_any = |test: &dyn Fn(&RoleDecision) -> bool| decided[index].iter().any(test);
        let is_full = covers_nearly_all(layer.piece_count(), map);
        let is_ground =
            has_any(&|decision| decision.is_plain_solid()) && (!is_full || has_any(&|decision| decision.is_left_out()));
        let has_no_role = has_any(&|decision| decision.reason == RoleReason::Unknown);
        let can_be_ground = !layer.blocks.is_empty() || has_any(&is_unnamed_box);
        Reverse((is_ground, can_be_ground, !is_full, has_no_role, layer.piece_count()))
    });
    indices
}

/// Finds the layers of collision boxes that were drawn over a picture of the ground, and makes those boxes solid.
///
/// A layer's unnamed boxes and polygons count if at least four fifths of their area lies over tiles that may be ground.
/// Returns whether such boxes cover at least a quarter of those tiles. If so, the boxes are the ground, and the tiles
/// are only its picture.
fn make_boxes_over_tiles_solid(map: &EditorMap, decided: &mut RoleDecisions, kinds: &Kinds) -> bool {
    let layers_with_boxes = (0..decided.len()).filter(|&index| decided[index].iter().any(is_unnamed_box));
    let layers_with_boxes: Vec<usize> = layers_with_boxes.take(MAX_CANDIDATE_LAYERS).collect();
    if layers_with_boxes.is_empty() {
        return false;
    }
    let is_backdrop =
        |layer: &&MapLayer| covers_nearly_all(layer.piece_count(), map) && sky_tile_of(layer, map).is_none();
    let backdrops: Vec<&MapLayer> = map.layers.iter().filter(is_backdrop).collect();
    let tiles = map_footprint(map, decided, |layer, decision| {
        decision.piece.object.is_none()
            && !backdrops.iter().any(|&backdrop| std::ptr::eq(backdrop, layer))
            && (decision.is_ground(kinds) || is_possible_ground_tile(layer, decision))
    });
    let mut covered_tiles = 0;
    for index in layers_with_boxes {
        let boxes = layer_footprint(map, &map.layers[index], &decided[index], is_unnamed_box);
        let overlap = count_shared_cells(&boxes, &tiles);
        if overlap > 0 && overlap * 5 >= count_solid_cells(&boxes) * 4 {
            for decision in decided[index].iter_mut().filter(|decision| is_unnamed_box(decision)) {
                decision.make_solid(RoleReason::BoxOverTiles);
            }
            covered_tiles += overlap;
        }
    }
    covered_tiles > 0 && covered_tiles * 4 >= count_solid_cells(&tiles)
}

/// Returns whether `decision` is about a box or a polygon that has an area, but no role, class, name or tile.
fn is_unnamed_box(decision: &RoleDecision) -> bool {
    let piece = decision.piece;
    let Some(object) = &piece.object else { return false };
    let is_unnamed = piece.class.is_empty() && piece.name.is_empty() && piece.tile.is_none();
    if decision.reason != RoleReason::Unknown || !is_unnamed || object.form == OutlineForm::Line {
        return false;
    }
    let (min, max) = object.bounds();
    min.x < max.x && min.y < max.y
}

/// Returns whether `decision` is about a tile or an IntGrid value that could still turn out to be ground: it has no
/// role, or it is decor only for being called the foreground.
fn is_possible_ground_tile(layer: &MapLayer, decision: &RoleDecision) -> bool {
    decision.piece.object.is_none()
        && match decision.reason {
            RoleReason::Unknown => true,
            RoleReason::Layer { depth } => is_foreground_name(&layer.labels[depth].name),
            RoleReason::Class => is_foreground_name(&decision.piece.class),
            _ => false,
        }
}

/// Makes unnamed layers of tiles solid, for as long as the start or other things need them to stand on.
///
/// How it works:
///
/// 1. Find the things that don't stand on the ground that is already known.
/// 2. Score each candidate layer by how many of those it would support, less how many things it would bury.
/// 3. If the map needs more ground, make the best layer solid, and go back to step 2.
fn make_supporting_layers_solid(map: &EditorMap, decided: &mut RoleDecisions, kinds: &Kinds) {
    let candidate_indices = largest_possible_ground_layers(map, decided);
    if candidate_indices.is_empty() {
        return;
    }
    let known_ground = map_footprint(map, decided, |_, decision| decision.is_ground(kinds));
    let mut search = GroundSearch::new(find_standing_things(map, decided), &known_ground);
    let mut candidates = Vec::new();
    for index in candidate_indices {
        let candidate = CandidateLayer::new(map, index, &decided[index], &search.things);
        if !covers_nearly_all(candidate.cell_count, map) {
            candidates.push(candidate);
        }
    }
    while let Some(best) = search.best_needed_layer(&candidates) {
        let chosen = candidates.swap_remove(best);
        let layer = &map.layers[chosen.layer_index];
        let decisions = &mut decided[chosen.layer_index];
        let supports_anything = chosen.supports.contains(&true) && search.score(&chosen) > 0;
        let reason = if supports_anything { RoleReason::ThingsStandOnIt } else { RoleReason::MostLikeGround };
        for decision in decisions.iter_mut().filter(|decision| is_possible_ground_tile(layer, decision)) {
            decision.make_solid(reason.clone());
        }
        leave_out_floating_tiles(map, layer, decisions, &reason);
        search.add_ground(&chosen);
    }
}

/// Returns the indices of the few layers with the most tiles that could still turn out to be ground, largest first.
fn largest_possible_ground_layers(map: &EditorMap, decided: &RoleDecisions) -> Vec<usize> {
    let mut sized_layers = Vec::new();
    for (index, (layer, decisions)) in map.layers.iter().zip(decided).enumerate() {
        let possible_ground = decisions.iter().filter(|decision| is_possible_ground_tile(layer, decision));
        let tile_count: usize = possible_ground.map(|decision| decision.piece.count).sum();
        if tile_count > 0 {
            sized_layers.push((index, tile_count));
        }
    }
    sized_layers.sort_by_key(|&(_, tile_count)| Reverse(tile_count));
    sized_layers.into_iter().take(MAX_CANDIDATE_LAYERS).map(|(index, _)| index).collect()
}

/// A layer of tiles that might be the ground, and how it relates to the things in the map.
struct CandidateLayer {
    layer_index: usize,
    cell_count: usize,
    /// For each of the map's standing things, whether it stands on this layer.
    supports: Vec<bool>,
    /// How many of those things would be inside the ground if this layer were solid.
    buried_count: usize,
    /// Whether it is called the foreground or has a sky, which makes it less likely to be ground than any other layer.
    is_unlikely: bool,
}

impl CandidateLayer {
    /// Measures how well the layer of `map` at `layer_index` would serve as the ground: how large it is, which of
    /// `things` would stand on it, and how many it would bury.
    ///
    /// `decisions` are the guesses so far about the layer's tiles. Only tiles that could still turn out to be ground
    /// count.
    fn new(map: &EditorMap, layer_index: usize, decisions: &[RoleDecision], things: &[StandingThing]) -> Self {
        let layer = &map.layers[layer_index];
        let cells = layer_footprint(map, layer, decisions, |decision| is_possible_ground_tile(layer, decision));
        Self {
            layer_index,
            cell_count: count_solid_cells(&cells),
            supports: things.iter().map(|thing| thing.stands_on(&cells)).collect(),
            buried_count: things.iter().filter(|thing| thing.is_buried_in(&cells)).count(),
            // A possible ground tile either has no known name, or is called the foreground.
            is_unlikely: decisions.iter().any(|decision| {
                let is_foreground = decision.reason != RoleReason::Unknown && is_possible_ground_tile(layer, decision);
                is_foreground || decision.reason == RoleReason::Sky
            }),
        }
    }
}

/// The progress of the search for unnamed ground: how much is known, and which things still stand on nothing.
struct GroundSearch {
    things: Vec<StandingThing>,
    /// For each of `things`, whether it stands on the ground found so far.
    is_supported: Vec<bool>,
    ground_cells: usize,
    map_width: usize,
    /// Whether a start has no ground anywhere below it.
    start_would_fall: bool,
}

impl GroundSearch {
    /// Starts a search for ground under `things`, of which some may already stand on the `known_ground`.
    fn new(things: Vec<StandingThing>, known_ground: &Terrain) -> Self {
        Self {
            is_supported: things.iter().map(|thing| thing.stands_on(known_ground)).collect(),
            ground_cells: count_solid_cells(known_ground),
            map_width: known_ground.size().x as usize,
            start_would_fall: things.iter().any(|thing| thing.is_start && !thing.is_above(known_ground)),
            things,
        }
    }

    /// Returns the index of the best of `candidates` to make solid, or `None` if the map needs none of them.
    ///
    /// The highest score wins. A tie goes to a layer that has a row's worth of tiles, then to one that is
    /// neither a foreground nor a sky, and then to the larger one.
    fn best_needed_layer(&self, candidates: &[CandidateLayer]) -> Option<usize> {
        let needed = candidates.iter().enumerate().filter(|(_, candidate)| self.needs(candidate));
        let (index, _) = needed.max_by_key(|(_, candidate)| {
            (
                self.score(candidate),
                candidate.cell_count >= self.map_width,
                !candidate.is_unlikely,
                candidate.cell_count,
            )
        })?;
        Some(index)
    }

    /// Returns whether the layer of tiles `candidate` should be made solid, in addition to the ground found so far.
    ///
    /// The more ground there already is, the better the layer's score must be. The score counts the things that it
    /// would hold up, less those that it would bury.
    fn needs(&self, candidate: &CandidateLayer) -> bool {
        let score = self.score(candidate);
        if self.ground_cells == 0 {
            return true;
        }
        if self.start_would_fall && score > 0 {
            return true;
        }
        // Otherwise the ground so far must be less than one row's worth, and the layer must be far larger and hold up
        // more.
        let is_scrap = self.ground_cells < self.map_width;
        let is_far_larger = candidate.cell_count >= 4 * self.ground_cells;
        is_scrap && is_far_larger && score > self.total_weight(|index| self.is_supported[index])
    }

    /// Scores the layer of tiles `candidate` as ground. A higher score is better.
    ///
    /// It gains for each thing that stands on it and on no ground found so far, and most for the player's start. It
    /// loses a point for each thing that would be inside it.
    fn score(&self, candidate: &CandidateLayer) -> i64 {
        let newly_supported = self.total_weight(|index| candidate.supports[index] && !self.is_supported[index]);
        newly_supported - candidate.buried_count as i64
    }

    /// Adds up the weights of the things whose indices satisfy `is_counted`. The start weighs more than the others.
    fn total_weight(&self, is_counted: impl Fn(usize) -> bool) -> i64 {
        let counted = self.things.iter().enumerate().filter(|&(index, _)| is_counted(index));
        counted.map(|(_, thing)| if thing.is_start { START_WEIGHT } else { 1 }).sum()
    }

    /// Records that `layer` has been made solid, so that the things on it are now supported.
    fn add_ground(&mut self, layer: &CandidateLayer) {
        let mut has_unsupported_start = false;
        for (index, thing) in self.things.iter().enumerate() {
            self.is_supported[index] |= layer.supports[index];
            has_unsupported_start |= thing.is_start && !self.is_supported[index];
        }
        // The start is no longer in danger of falling once every start stands on something.
        self.start_would_fall &= has_unsupported_start;
        self.ground_cells += layer.cell_count;
    }
}

/// Leaves out the tiles of `layer` that look more like pickups than ground, after the layer was guessed to be solid.
///
/// `reason` is the reason that was recorded for that guess, and identifies the tiles that it made solid. A tile looks
/// like a pickup if at least two thirds of its copies have no solid neighbour, and it makes up at most a quarter of the
/// layer.
fn leave_out_floating_tiles(map: &EditorMap, layer: &MapLayer, decisions: &mut [RoleDecision], reason: &RoleReason) {
    let ground = layer_footprint(map, layer, decisions, |decision| decision.reason == *reason);
    let mut floating_counts = vec![0; decisions.len()];
    for (piece_index, min, max) in layer.filled_cells() {
        let cell = cell_containing(min.midpoint(max));
        let sides = [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y];
        if sides.iter().all(|&side| ground.get(cell + side) != Tile::Solid) {
            floating_counts[piece_index] += 1;
        }
    }
    let layer_count = layer.piece_count();
    for (decision, floating_count) in decisions.iter_mut().zip(floating_counts) {
        let piece = decision.piece;
        let mostly_floats = floating_count >= MIN_FLOATING_CELLS && floating_count * 3 >= piece.count * 2;
        let is_minority = piece.count * 4 <= layer_count;
        if decision.reason == *reason && piece.tile.is_some() && mostly_floats && is_minority {
            decision.leave_out(RoleReason::Floating);
        }
    }
}

/// Returns the cell that holds `point`. A point far outside any map is brought nearer, so that no sum overflows.
fn cell_containing(point: DVec2) -> IVec2 {
    point.floor().clamp(DVec2::splat(-9.0), DVec2::splat(1e6)).as_ivec2()
}

/// The start or a thing, as evidence of where the ground is: it probably stands on ground, and isn't inside any.
pub struct StandingThing {
    /// The cell that its feet are in.
    cell: IVec2,
    pub is_start: bool,
    pub is_goal: bool,
}

impl StandingThing {
    /// Records where the start or a thing stands, as a clue to where the ground is. `decision` says what it is, and
    /// `feet` is the middle of its bottom edge, in cells.
    fn new(decision: &RoleDecision, feet: DVec2) -> Self {
        // Feet that rest exactly on a grid line belong to the cell above it.
        let just_above_feet = feet - DVec2::Y / 64.0;
        let role = decision.role.name();
        Self { cell: cell_containing(just_above_feet), is_start: role == START, is_goal: role == GOAL }
    }

    /// Returns whether there is a top surface of `ground` in the thing's own cell, or at most three rows below it.
    pub fn stands_on(&self, ground: &Terrain) -> bool {
        let is_solid = |rows_down: i32| ground.get(self.cell + IVec2::Y * rows_down) == Tile::Solid;
        (0..=MAX_ROWS_ABOVE_GROUND + 1).any(|rows_down| is_solid(rows_down) && !is_solid(rows_down - 1))
    }

    /// Returns whether `ground` has a solid cell anywhere straight below the thing, so that it wouldn't fall out.
    pub fn is_above(&self, ground: &Terrain) -> bool {
        (self.cell.y..ground.size().y).any(|row| ground.get(self.cell.with_y(row)) == Tile::Solid)
    }

    /// Returns whether both the thing's cell and the one above it are solid in `ground`.
    fn is_buried_in(&self, ground: &Terrain) -> bool {
        ground.get(self.cell) == Tile::Solid && ground.get(self.cell - IVec2::Y) == Tile::Solid
    }
}

/// Returns where the starts and the things of `map` stand, with the starts first. At most 200 are returned.
///
/// Things such as coins and enemies usually stand on the ground, so these are clues to which layer the ground is.
pub fn find_standing_things(map: &EditorMap, decided: &RoleDecisions) -> Vec<StandingThing> {
    let is_thing = |decision: &RoleDecision| matches!(decision.role, Role::Start | Role::Thing { .. });
    let mut things = Vec::new();
    for (layer, decisions) in map.layers.iter().zip(decided) {
        let mut has_painted_things = false;
        for decision in decisions.iter().filter(|decision| is_thing(decision)) {
            match &decision.piece.object {
                Some(object) => {
                    let (_, bottom_right) = object.bounds();
                    things.push(StandingThing::new(decision, object.centre().with_y(bottom_right.y)));
                }
                None => has_painted_things = true,
            }
        }
        if has_painted_things {
            let cells = layer.filled_cells().filter(|&(index, ..)| is_thing(&decisions[index]));
            for (index, min, max) in cells.take(MAX_STANDING_THINGS) {
                things.push(StandingThing::new(&decisions[index], min.midpoint(max).with_y(max.y)));
            }
        }
    }
    things.sort_by_key(|thing| !thing.is_start);
    things.truncate(MAX_STANDING_THINGS);
    things
}
