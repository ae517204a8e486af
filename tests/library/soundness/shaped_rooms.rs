//! Generators of random rooms with shapes at any angle, on the grid and off it. Each returns a text level, and the
//! shapes to draw over it.

use boxhop::rules::Tile;
use glam::{DVec2, dvec2};

use super::rooms::{self, RoomGrid};
use crate::common::dice::Dice;
use crate::common::drawn::Drawn;

/// Returns the column and row of the `@` in the grid of a text `level`.
fn start_cell(level: &str) -> DVec2 {
    let grid = level.rsplit("+++\n").next().unwrap();
    grid.lines().enumerate().find_map(|(row, line)| Some(dvec2(line.find('@')? as f64, row as f64))).unwrap()
}

/// Makes a room of another sort, and adds a few random shapes near its start.
pub fn scattered_shapes(dice: &mut Dice) -> (String, Vec<Drawn>) {
    let generator = dice.pick(&[
        rooms::open_air,
        rooms::open_air,
        rooms::clutter_by_a_wall,
        rooms::ramming_platform,
        rooms::crates_and_switches,
        rooms::lone_ledge,
        rooms::checkpoints_and_deaths,
    ]);
    let level = generator(dice);
    let start = start_cell(&level);
    let mut shapes = Vec::new();
    for _ in 0..1 + dice.below(5) {
        let centre = start + dvec2(dice.between(1.0, 9.0), dice.between(-4.0, 3.0));
        shapes.push(Drawn::any(dice, centre, 2.5));
    }
    (level, shapes)
}

/// Returns a number from `least` to `most` that is a whole tile, a half tile or anything, each a third of the time.
fn on_or_off_the_grid(dice: &mut Dice, least: f64, most: f64) -> f64 {
    let steps_per_tile = dice.pick(&[1.0, 2.0, 4096.0]);
    (dice.between(least, most) * steps_per_tile).round() / steps_per_tile
}

/// Makes a room with a wall of shapes before the goal. The wall may lean, be thin, be in pieces or have a slot under
/// it. One room in four has a thin floor over the goal in place of the wall.
pub fn shaped_wall(dice: &mut Dice) -> (String, Vec<Drawn>) {
    let mut grid = RoomGrid::new(22, 16, dice.pick(&["pit", "floor"]));
    grid.across(b'#', (0, 15), dice.pick(&[22, 22, 9]));
    for glyphs in [&b"..XeS"[..], b"....XRPQ|", b"......<>H"] {
        grid.put(dice.pick(glyphs), (dice.below(10), dice.pick(&[14, 14, 11])));
    }
    let foot = on_or_off_the_grid(dice, 9.0, 11.0);
    let lean = on_or_off_the_grid(dice, -2.0, 7.0);
    let thickness = on_or_off_the_grid(dice, 0.0, 2.0);
    let top = on_or_off_the_grid(dice, -9.0, 12.0);
    let slot = on_or_off_the_grid(dice, 0.0, 1.2);
    let lean = dice.pick(&[0.0, lean, lean]);
    let bottom = dice.pick(&[15.0, 15.0, 16.0, 15.0 - slot]);

    let pieces = dice.pick(&[1, 1, 2, 9]);
    let joint = |index: i32| {
        let share = f64::from(index) / f64::from(pieces);
        [foot + lean * share, bottom + (top - bottom) * share]
    };
    let mut shapes = Vec::new();
    for piece in 0..pieces {
        let [x0, y0] = joint(piece);
        let [x1, y1] = joint(piece + 1);
        shapes.push(if thickness == 0.0 {
            Drawn::line(&[[x0, y0], [x1, y1]], Tile::Solid)
        } else {
            Drawn::polygon(&[[x0, y0], [x1, y1], [x1 + thickness, y1], [x0 + thickness, y0]])
        });
    }
    if dice.below(4) == 0 {
        let left_y = dice.between(11.0, 13.0);
        let right_y = left_y + dice.pick(&[0.0, 0.0, 0.7, -2.0]);
        let corners =
            [[0.0, left_y], [22.0 - slot.floor(), right_y], [22.0, right_y + thickness / 4.0], [0.0, left_y + 0.01]];
        shapes = vec![Drawn::polygon(&corners)];
    }
    grid.put(b'G', (20, 14));
    grid.put(b'@', (4, dice.pick(&[14, 14, 8])));
    (grid.into_level(dice), shapes)
}

/// Makes a short ledge in the open, with a slope that leads off it, or a sloping or stepped ceiling over it.
pub fn slide_or_ceiling(dice: &mut Dice) -> (String, Vec<Drawn>) {
    let mut grid = RoomGrid::new(70, 44, "pit");
    grid.across(b'#', (1, 16), 4);
    grid.put(dice.pick(b"....SXe"), (4, 15));
    grid.put(b'G', (8 + dice.below(30), 10 + dice.below(30)));
    grid.put(b'@', (2, 15));

    let slide_top = dvec2(dice.between(4.0, 6.0), dice.between(16.0, 17.0));
    let slide_width = dice.between(0.3, 16.0);
    // A slope becomes too steep to stand on between 1.19 and 1.21.
    let steepness = dice.pick(&[0.5, 1.19, 1.21, 1.21, 2.0, 6.0]);
    let slide_tile = dice.pick(&[Tile::Solid, Tile::OneWay]);
    let ceiling = dvec2(dice.between(2.0, 8.0), dice.between(13.0, 15.0));
    let step_height = dice.between(0.05, 0.6);
    let shapes = match dice.below(3) {
        0 => vec![Drawn::line(&[ceiling.into(), [ceiling.x + 9.0, ceiling.y - 9.0 * steepness]], Tile::Solid)],
        1 => {
            // An upside-down staircase, each of whose corners may slide the player sideways.
            let step = |index: f64| Drawn::block(3.0, 3.0, ceiling.x + index * 0.45, ceiling.y - index * step_height);
            (0..12).map(f64::from).map(step).collect()
        }
        _ => {
            let slide_bottom = slide_top + dvec2(slide_width, slide_width * steepness);
            vec![Drawn::line(&[slide_top.into(), slide_bottom.into()], slide_tile)]
        }
    };
    (grid.into_level(dice), shapes)
}

/// Makes a ceiling and a wall close round the player, with the goal in a cell that one of them partly fills. The
/// ceiling is sometimes a trapdoor.
pub fn tight_enclosure(dice: &mut Dice) -> (String, Vec<Drawn>) {
    let mut grid = RoomGrid::new(9, 9, "floor");
    let ceiling = dice.between(4.0, 7.5);
    let wall = dice.between(3.5, 6.0);
    let thickness = dice.setting(0.5, 0.01, 2.0);
    let (ceiling, wall) = dice.pick(&[(ceiling, wall), (ceiling.floor() + 0.5, wall.floor() + 0.5)]);
    let (goal_column, goal_row) =
        dice.pick(&[(1, ceiling as usize), (wall as usize, 8), (wall as usize, ceiling as usize)]);
    let goal_row = goal_row - dice.pick(&[0, 0, 1]);

    let mut shapes = vec![Drawn::block(wall, 0.0, wall + thickness, 9.0)];
    if dice.below(3) == 0 {
        grid.put(b'd', (0, goal_row.min(6)));
    } else {
        shapes.push(Drawn::block(0.0, ceiling - thickness, 9.0, ceiling));
    }
    grid.put(dice.pick(b"..O"), (0, 8));
    grid.put(b'G', (goal_column, goal_row));
    grid.put(b'@', (2, 8));
    (grid.into_level(dice), shapes)
}
