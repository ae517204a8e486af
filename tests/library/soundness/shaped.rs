//! Random rooms with shapes of any angle, on the grid and off it.

use boxhop::rules::Tile;
use glam::dvec2;

use crate::common::dice::Dice;
use crate::common::drawn::Drawn;
use crate::soundness::rooms::{self, Grid};

/// Any other sort of room, with a few shapes near the start.
pub fn scattered(dice: &mut Dice) -> (String, Vec<Drawn>) {
    let sorts = [rooms::open, rooms::open, rooms::divided, rooms::rammed, rooms::cluttered, rooms::airy, rooms::deadly];
    let text = dice.pick(&sorts)(dice);
    let mut rows = text.rsplit("+++\n").next().unwrap().lines().enumerate();
    let start = rows.find_map(|(row, line)| Some(dvec2(line.find('@')? as f64, row as f64))).unwrap();
    let any = |dice: &mut Dice| {
        let around = start + dvec2(dice.between(1.0, 9.0), dice.between(-4.0, 3.0));
        Drawn::any(dice, around, 2.5)
    };
    let shapes = (0..1 + dice.below(5)).map(|_| any(dice)).collect();
    (text, shapes)
}

/// A wall that may lean, be thin, be in pieces or have a slot in it; or a floor over the goal. Things lie before it.
pub fn barrier(dice: &mut Dice) -> (String, Vec<Drawn>) {
    let mut grid = Grid::new(22, 16, dice.pick(&["pit", "floor"]));
    grid.line(b'#', (0, 15), dice.pick(&[22, 22, 9]), false);
    for glyphs in [&b"..XeS"[..], b"....XRPQ|", b"......<>H"] {
        grid.put(dice.pick(glyphs), (dice.below(10), dice.pick(&[14, 14, 11])));
    }
    let mut place = |least: f64, most: f64| {
        let grain = dice.pick(&[1.0, 2.0, 4096.0]);
        (dice.between(least, most) * grain).round() / grain
    };
    let (foot, lean, thickness, top, slot) =
        (place(9.0, 11.0), place(-2.0, 7.0), place(0.0, 2.0), place(-9.0, 12.0), place(0.0, 1.2));
    let (lean, bottom) = (dice.pick(&[0.0, lean, lean]), dice.pick(&[15.0, 15.0, 16.0, 15.0 - slot]));
    let at = |share: f64| [foot + lean * share, bottom + (top - bottom) * share];
    let piece = |from: f64, to: f64| {
        let [[x0, y0], [x1, y1]] = [at(from), at(to)];
        match thickness == 0.0 {
            true => Drawn::line(&[[x0, y0], [x1, y1]], Tile::Solid),
            false => Drawn::polygon(&[[x0, y0], [x1, y1], [x1 + thickness, y1], [x0 + thickness, y0]]),
        }
    };
    let count = dice.pick(&[1, 1, 2, 9]);
    let mut shapes: Vec<Drawn> =
        (0..count).map(|it| piece(f64::from(it) / f64::from(count), f64::from(it + 1) / f64::from(count))).collect();
    if dice.below(4) == 0 {
        let (y, tilt) = (dice.between(11.0, 13.0), dice.pick(&[0.0, 0.0, 0.7, -2.0]));
        shapes = vec![Drawn::polygon(&[
            [0.0, y],
            [22.0 - slot.floor(), y + tilt],
            [22.0, y + tilt + thickness / 4.0],
            [0.0, y + 0.01],
        ])];
    }
    grid.put(b'G', (20, 14));
    grid.put(b'@', (4, dice.pick(&[14, 14, 8])));
    (grid.text(dice), shapes)
}

/// A short ledge in the open, with a slope that leads off it or a roof over it.
pub fn chute(dice: &mut Dice) -> (String, Vec<Drawn>) {
    let mut grid = Grid::new(70, 44, "pit");
    grid.line(b'#', (1, 16), 4, false);
    grid.put(dice.pick(b"....SXe"), (4, 15));
    grid.put(b'G', (8 + dice.below(30), 10 + dice.below(30)));
    grid.put(b'@', (2, 15));
    let (from, run) = ([dice.between(4.0, 6.0), dice.between(16.0, 17.0)], dice.between(0.3, 16.0));
    let steepness = dice.pick(&[0.5, 1.19, 1.21, 1.21, 2.0, 6.0]);
    let mut shapes =
        vec![Drawn::line(&[from, [from[0] + run, from[1] + run * steepness]], dice.pick(&[Tile::Solid, Tile::OneWay]))];
    let (roof, rise) = ([dice.between(2.0, 8.0), dice.between(13.0, 15.0)], dice.between(0.05, 0.6));
    match dice.below(3) {
        0 => shapes = vec![Drawn::line(&[roof, [roof[0] + 9.0, roof[1] - 9.0 * steepness]], Tile::Solid)],
        // Steps upside down, each of which may slide him.
        1 => {
            shapes = (0..12)
                .map(f64::from)
                .map(|it| Drawn::block(3.0, 3.0, roof[0] + it * 0.45, roof[1] - it * rise))
                .collect()
        }
        _ => {}
    }
    (grid.text(dice), shapes)
}

/// A roof and a wall close round him, of shapes or of doors, with the goal in a cell that one of them partly fills.
pub fn enclosure(dice: &mut Dice) -> (String, Vec<Drawn>) {
    let mut grid = Grid::new(9, 9, "floor");
    let (roof, wall, thickness) = (dice.between(4.0, 7.5), dice.between(3.5, 6.0), dice.setting(0.5, 0.01, 2.0));
    let (roof, wall) = dice.pick(&[(roof, wall), (roof.floor() + 0.5, wall.floor() + 0.5)]);
    let mut shapes =
        vec![Drawn::block(wall, 0.0, wall + thickness, 9.0), Drawn::block(0.0, roof - thickness, 9.0, roof)];
    let mut goal = dice.pick(&[(1, roof as usize), (wall as usize, 8), (wall as usize, roof as usize)]);
    goal.1 -= dice.pick(&[0, 0, 1]);
    if dice.below(3) == 0 {
        shapes.pop();
        grid.put(b'd', (0, goal.1.min(6)));
    }
    grid.put(dice.pick(b"..O"), (0, 8));
    grid.put(b'G', goal);
    grid.put(b'@', (2, 8));
    (grid.text(dice), shapes)
}
