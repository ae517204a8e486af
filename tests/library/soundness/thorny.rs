//! Small rooms for the fine flood, with tunings near the usual one, so that spikes and near misses decide them.

use crate::common::dice::Dice;
use crate::soundness::rooms::{Grid, THINGS};

fn tuning(dice: &mut Dice) -> String {
    let numbers = [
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
    let mut text = String::from("[tuning]\nhit_points = false\nshooting = false\nsword = false\n");
    for (name, least, most) in numbers.into_iter().filter(|_| dice.below(2) == 0).collect::<Vec<_>>() {
        text += &format!("{name} = {:?}\n", dice.between(least, most));
    }
    if dice.below(2) == 0 {
        text += &format!("body = {:?}\n", [(); 2].map(|()| dice.setting(1.0, 0.125, 1.5)));
    }
    for (name, rarity) in [("wall_jump", 10), ("dash", 3), ("glide", 16)] {
        text += &format!("{name} = {}\n", dice.below(rarity) == 0);
    }
    text + &format!("air_jumps = {}\ndash_directions = {}\n", dice.pick(&[0, 0, 0, 0, 1]), dice.pick(&[2, 2, 2, 8]))
}

/// Rows and columns of spikes and ground between him and the goal, and now and then a thing.
pub fn course(dice: &mut Dice) -> String {
    let (width, height) = (14 + dice.below(8), 7 + dice.below(4));
    let (mut grid, floor) = (Grid::new(width, height, dice.pick(&["pit", "floor"])), height - 1);
    grid.line(dice.pick(b"###="), (0, floor), width, false);
    grid.line(b'^', (4, floor - dice.below(2)), 2 + dice.below(width - 8), false);
    for _ in 0..2 + dice.below(6) {
        let (glyph, cell) = (dice.pick(b"###^^=."), (3 + dice.below(width - 5), dice.below(height)));
        grid.line(glyph, cell, 1 + dice.below(6), dice.below(3) == 0);
    }
    let count = dice.pick(&[0, 0, 0, 1, 2]);
    grid.scatter(dice, &[THINGS, b"H/"].concat(), count, width);
    grid.scatter(dice, b"o", 4, width);
    grid.put(b'G', (width - 1, floor - 1));
    grid.put(b'@', (1, floor - 1));
    let tuning = tuning(dice);
    grid.text_with(&tuning, dice)
}

/// A ledge, and a long row of coins below and beyond it, one of which is at the very end of his reach.
pub fn brink(dice: &mut Dice) -> String {
    let (mut grid, gap) = (Grid::new(24, 10, "pit"), 3 + dice.below(14));
    grid.line(dice.pick(b"##="), (0, 6), 5, false);
    for column in 5 + gap..24 {
        grid.line(b'#', (column, 6), 4, true);
    }
    grid.line(dice.pick(b"..#^"), (3 + dice.below(8), 1 + dice.below(4)), 1 + dice.below(4), false);
    grid.line(dice.pick(b".#"), (5 + gap, 4), 2, false);
    grid.line(b'o', (5, 9), gap, false);
    grid.put(b'G', (23, 5));
    grid.put(b'@', (0, 5));
    let tuning = tuning(dice);
    grid.text_with(&tuning, dice)
}

/// Him below a floor that has loose stones in it, with crates, and with something deadly near or far.
pub fn cellar(dice: &mut Dice) -> String {
    let (mut grid, roof) = (Grid::new(12, 10, "pit"), 3 + dice.below(4));
    grid.line(b'#', (0, 9), 12, false);
    grid.line(b'#', (0, roof), 12, false);
    grid.line(dice.pick(b"cc.."), (dice.below(8), roof), 1 + dice.below(4), false);
    grid.line(dice.pick(b"c#."), (dice.below(12), roof + 1 + dice.below(3)), 1 + dice.below(4), true);
    for glyphs in [&b"XX."[..], b"X..", b"C..", b"eTwP^V..."] {
        grid.put(dice.pick(glyphs), (dice.below(12), dice.pick(&[8, 8, roof - 1, roof + 1])));
    }
    grid.put(b'G', (11, dice.pick(&[0, roof - 1])));
    grid.put(b'@', (dice.below(11), dice.pick(&[8, 8, roof - 1])));
    let tuning = tuning(dice);
    grid.text_with(&tuning, dice)
}

/// One who only runs and jumps.
pub fn jumper(dice: &mut Dice) -> String {
    let numbers = [
        ("run_speed", 6.0, 14.0),
        ("jump_height", 2.0, 4.5),
        ("jump_time", 0.25, 0.45),
        ("hang", 0.2, 1.0),
        ("jump_cut", 1.0, 6.0),
    ];
    let lines = numbers.map(|(name, least, most)| format!("{name} = {:?}\n", dice.between(least, most)));
    format!("[tuning]\nglide = false\nhit_points = false\nshooting = false\nsword = false\n{}", lines.concat())
}

/// A cliff with spikes down its face, but for a bare patch now and then, and one who jumps off walls.
pub fn cliff(dice: &mut Dice) -> String {
    let (mut grid, top, face) = (Grid::new(10, 14, "floor"), 2 + dice.below(8), 5 + dice.below(3));
    (face..10).for_each(|column| grid.line(b'#', (column, top), 14 - top, true));
    grid.line(b'^', (face - 1, top), 14 - top - dice.pick(&[0, 0, 1, 2]), true);
    grid.put(dice.pick(b"^^^^.#C="), (face - 1, top + dice.below(14 - top)));
    let count = dice.pick(&[0, 0, 1, 2]);
    grid.scatter(dice, THINGS, count, face);
    grid.scatter(dice, b"o", 3, face);
    grid.put(b'G', (9, top - 1));
    grid.put(b'@', (0, 13));
    let tuning = tuning(dice).replace("wall_jump = false", "wall_jump = true");
    grid.text_with(&tuning, dice)
}
