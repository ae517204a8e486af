//! Any room, cut into joined rooms, some of which are missing.

use boxhop::GameState;
use boxhop::glam::{IVec2, ivec2};
use boxhop::rules::{Area, Kinds, Level, Room, TILE};

use crate::common::dice::Dice;

/// A box as two or four, each cut again.
fn cut(dice: &mut Dice, min: IVec2, size: IVec2, depth: u32) -> Vec<Area> {
    let axis = dice.pick(&[IVec2::X, IVec2::X, IVec2::Y]);
    let length = size.dot(axis);
    if depth == 0 || length < 4 {
        return vec![Area::new(min * TILE, size * TILE)];
    }
    let first = 1 + dice.below(length as usize - 1) as i32;
    let halves = [(min, size - axis * (length - first)), (min + axis * first, size - axis * first)];
    halves.into_iter().flat_map(|(min, size)| cut(dice, min, size, depth - 1)).collect()
}

/// The same seed gives the same rooms.
pub fn divided(whole: &GameState, kinds: &Kinds, seed: u64) -> GameState {
    let (mut spec, dice) = (whole.level().spec().clone(), &mut Dice::new(seed));
    let is_needed = |area: &Area| {
        area.overlaps(whole.guy().body().grown(ivec2(1, 1))) || spec.things.iter().any(|it| it.area.overlaps(*area))
    };
    let (depth, size) = (dice.pick(&[1, 2, 3, 4]), spec.terrain.size());
    let areas = cut(dice, IVec2::ZERO, size, depth).into_iter().filter(|area| is_needed(area) || dice.below(2) == 0);
    let rooms = areas.map(|area| Room { name: format!("{:?}", [area.min / TILE, area.max / TILE]), area }).collect();
    spec.terrain.divide_into_rooms(rooms).unwrap();
    GameState::new(Level::build(spec, kinds).unwrap())
}
