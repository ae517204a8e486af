//! Generators of small rooms for the fine flood fill. Their tunings are near the usual one, so that spikes and near
//! misses decide whether they can be won.

use super::rooms::{RoomGrid, THINGS};
use crate::common::dice::Dice;

/// Returns a `[tuning]` table in which about half of the numbers differ moderately from their defaults.
fn moderate_tuning(dice: &mut Dice) -> String {
    // Each entry is a name, and its least and greatest value.
    let mut settings = vec![
        ("run_speed", 4.0, 14.0),
        ("jump_height", 1.0, 4.0),
        ("jump_time", 0.2, 0.4),
        ("max_fall", 8.0, 60.0),
        ("coyote", 0.0, 0.2),
        ("run_up", 0.0, 0.3),
        ("air_control", 0.1, 1.0),
        ("fall_gravity", 0.6, 3.0),
        ("jump_cut", 1.0, 8.0),
        ("dash_speed", 8.0, 40.0),
        ("dash_time", 0.02, 0.2),
    ];
    settings.retain(|_| dice.below(2) == 0);
    let mut text = String::from("[tuning]\nhit_points = false\nshooting = false\nsword = false\n");
    for (name, least, most) in settings {
        text += &format!("{name} = {:?}\n", dice.between(least, most));
    }
    if dice.below(2) == 0 {
        text += &format!("body = {:?}\n", [dice.setting(1.0, 0.125, 1.5), dice.setting(1.0, 0.125, 1.5)]);
    }
    for (name, one_in) in [("wall_jump", 10), ("dash", 3), ("glide", 16)] {
        text += &format!("{name} = {}\n", dice.below(one_in) == 0);
    }
    text += &format!("air_jumps = {}\n", dice.pick(&[0, 0, 0, 0, 1]));
    text += &format!("dash_directions = {}\n", dice.pick(&[2, 2, 2, 8]));
    text
}

/// Returns a `[tuning]` table for a player who can only run and jump.
pub fn tuning_without_abilities(dice: &mut Dice) -> String {
    let settings = [
        ("run_speed", 6.0, 14.0),
        ("jump_height", 2.0, 4.5),
        ("jump_time", 0.25, 0.45),
        ("hang", 0.2, 1.0),
        ("jump_cut", 1.0, 6.0),
    ];
    let mut text = String::from("[tuning]\nglide = false\nhit_points = false\nshooting = false\nsword = false\n");
    for (name, least, most) in settings {
        text += &format!("{name} = {:?}\n", dice.between(least, most));
    }
    text
}

/// Makes a room with lines of spikes and ground between the player and the goal, and now and then a thing.
pub fn spike_course(dice: &mut Dice) -> String {
    let width = 14 + dice.below(8);
    let height = 7 + dice.below(4);
    let floor = height - 1;
    let mut grid = RoomGrid::new(width, height, dice.pick(&["pit", "floor"]));
    grid.across(dice.pick(b"###="), (0, floor), width);
    grid.across(b'^', (4, floor - dice.below(2)), 2 + dice.below(width - 8));
    for _ in 0..2 + dice.below(6) {
        let glyph = dice.pick(b"###^^=.");
        let cell = (3 + dice.below(width - 5), dice.below(height));
        let length = 1 + dice.below(6);
        if dice.below(3) == 0 {
            grid.down(glyph, cell, length);
        } else {
            grid.across(glyph, cell, length);
        }
    }
    let count = dice.pick(&[0, 0, 0, 1, 2]);
    grid.scatter(dice, &[THINGS, b"H/"].concat(), count, width);
    grid.scatter(dice, b"o", 4, width);
    grid.put(b'G', (width - 1, floor - 1));
    grid.put(b'@', (1, floor - 1));
    grid.into_level_with(&moderate_tuning(dice), dice)
}

/// Makes a gap of random width with a row of coins along its bottom, one of which is at the very end of the player's
/// reach.
pub fn borderline_gap(dice: &mut Dice) -> String {
    let mut grid = RoomGrid::new(24, 10, "pit");
    let gap = 3 + dice.below(14);
    grid.across(dice.pick(b"##="), (0, 6), 5);
    for column in 5 + gap..24 {
        grid.down(b'#', (column, 6), 4);
    }
    grid.across(dice.pick(b"..#^"), (3 + dice.below(8), 1 + dice.below(4)), 1 + dice.below(4));
    grid.across(dice.pick(b".#"), (5 + gap, 4), 2);
    grid.across(b'o', (5, 9), gap);
    grid.put(b'G', (23, 5));
    grid.put(b'@', (0, 5));
    grid.into_level_with(&moderate_tuning(dice), dice)
}

/// Makes a cellar whose ceiling has crumbling blocks in it, with crates and perhaps something deadly. The goal is above
/// it.
pub fn cellar(dice: &mut Dice) -> String {
    let mut grid = RoomGrid::new(12, 10, "pit");
    let ceiling = 3 + dice.below(4);
    grid.across(b'#', (0, 9), 12);
    grid.across(b'#', (0, ceiling), 12);
    grid.across(dice.pick(b"cc.."), (dice.below(8), ceiling), 1 + dice.below(4));
    grid.down(dice.pick(b"c#."), (dice.below(12), ceiling + 1 + dice.below(3)), 1 + dice.below(4));
    for glyphs in [&b"XX."[..], b"X..", b"C..", b"eTwP^V..."] {
        grid.put(dice.pick(glyphs), (dice.below(12), dice.pick(&[8, 8, ceiling - 1, ceiling + 1])));
    }
    grid.put(b'G', (11, dice.pick(&[0, ceiling - 1])));
    grid.put(b'@', (dice.below(11), dice.pick(&[8, 8, ceiling - 1])));
    grid.into_level_with(&moderate_tuning(dice), dice)
}

/// Makes a cliff whose face is lined with spikes, now and then with a bare patch, for a player who has the wall jump.
pub fn spiked_cliff(dice: &mut Dice) -> String {
    let mut grid = RoomGrid::new(10, 14, "floor");
    let top = 2 + dice.below(8);
    let face = 5 + dice.below(3);
    let height = 14 - top;
    for column in face..10 {
        grid.down(b'#', (column, top), height);
    }
    grid.down(b'^', (face - 1, top), height - dice.pick(&[0, 0, 1, 2]));
    grid.put(dice.pick(b"^^^^.#C="), (face - 1, top + dice.below(height)));
    let count = dice.pick(&[0, 0, 1, 2]);
    grid.scatter(dice, THINGS, count, face);
    grid.scatter(dice, b"o", 3, face);
    grid.put(b'G', (9, top - 1));
    grid.put(b'@', (0, 13));
    let tuning = moderate_tuning(dice).replace("wall_jump = false", "wall_jump = true");
    grid.into_level_with(&tuning, dice)
}
