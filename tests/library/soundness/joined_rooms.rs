//! Cuts any level into joined rooms, and leaves some of them out.

use boxhop::GameState;
use boxhop::glam::IVec2;
use boxhop::rules::{Area, Kinds, Level, Room, TILE};

use crate::common::dice::Dice;

/// Cuts the block of cells at `corner` with this `size` in two at a random line, and each half again, `depth` times
/// over.
fn split_at_random(dice: &mut Dice, corner: IVec2, size: IVec2, depth: u32) -> Vec<Area> {
    let axis = dice.pick(&[IVec2::X, IVec2::X, IVec2::Y]);
    let length = size.dot(axis);
    if depth == 0 || length < 4 {
        return vec![Area::new(corner * TILE, size * TILE)];
    }
    let first_length = 1 + dice.below(length as usize - 1) as i32;
    let mut areas = split_at_random(dice, corner, size - axis * (length - first_length), depth - 1);
    areas.extend(split_at_random(dice, corner + axis * first_length, size - axis * first_length, depth - 1));
    areas
}

/// Returns the first state of the level of `whole`, cut into joined rooms. About half of the rooms that hold neither
/// the player nor a thing are left out. The same `seed` gives the same rooms.
pub fn cut_into_rooms(whole: &GameState, kinds: &Kinds, seed: u64) -> GameState {
    let mut spec = whole.level().spec().clone();
    let dice = &mut Dice::new(seed);
    let depth = dice.pick(&[1, 2, 3, 4]);
    let mut rooms = Vec::new();
    for area in split_at_random(dice, IVec2::ZERO, spec.terrain.size(), depth) {
        let is_occupied = area.overlaps(whole.guy().body().grown(IVec2::ONE))
            || spec.things.iter().any(|thing| thing.area.overlaps(area));
        if is_occupied || dice.below(2) == 0 {
            rooms.push(Room { name: format!("{:?}", [area.min / TILE, area.max / TILE]), area });
        }
    }
    spec.terrain.divide_into_rooms(rooms).unwrap();
    GameState::new(Level::build(spec, kinds).unwrap())
}
