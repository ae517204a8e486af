//! Generators of random rooms. Each keeps the edge of the player's reach close to the start, where random play can test
//! it.
//!
//! The glyphs are those of [`random_settings::legend`]. A list of glyphs to pick from repeats one to make it likelier.

use super::random_settings;
use crate::common::dice::Dice;

const TERRAIN: &[u8] = br"#=^H/\n";
/// One glyph for each built-in kind that can be scattered.
pub const THINGS: &[u8] = b"PQeScDdkCTWfi!prs_XXOwYLUJ<>~$";

/// The grid of a text level that is being drawn. A cell is a `(column, row)`, and whatever falls outside is dropped.
pub struct RoomGrid {
    rows: Vec<Vec<u8>>,
    /// The level's `bottom` setting: `pit` or `floor`.
    bottom: &'static str,
    has_tiny_fast_player: bool,
}

impl RoomGrid {
    pub fn new(width: usize, height: usize, bottom: &'static str) -> Self {
        Self { rows: vec![vec![b'.'; width]; height], bottom, has_tiny_fast_player: false }
    }

    pub fn put(&mut self, glyph: u8, (column, row): (usize, usize)) {
        if let Some(cell) = self.rows.get_mut(row).and_then(|row| row.get_mut(column)) {
            *cell = glyph;
        }
    }

    /// Draws `length` cells of `glyph`, from the given cell to the right.
    pub fn across(&mut self, glyph: u8, (column, row): (usize, usize), length: usize) {
        for offset in 0..length {
            self.put(glyph, (column + offset, row));
        }
    }

    /// Draws `length` cells of `glyph`, from the given cell downward.
    pub fn down(&mut self, glyph: u8, (column, row): (usize, usize), length: usize) {
        for offset in 0..length {
            self.put(glyph, (column, row + offset));
        }
    }

    /// Chooses `count` random cells in the first `columns`, and puts one of `glyphs` in each that is empty.
    pub fn scatter(&mut self, dice: &mut Dice, glyphs: &[u8], count: usize, columns: usize) {
        for _ in 0..count {
            let column = dice.below(columns);
            let row = dice.below(self.rows.len());
            if self.rows[row][column] == b'.' {
                self.rows[row][column] = dice.pick(glyphs);
            }
        }
    }

    /// Returns the text of the level, with a random tuning and legend.
    pub fn into_level(self, dice: &mut Dice) -> String {
        let tuning = random_settings::tuning(dice, self.has_tiny_fast_player);
        self.into_level_with(&tuning, dice)
    }

    /// Returns the text of the level, with this `tuning` and a random legend.
    pub fn into_level_with(self, tuning: &str, dice: &mut Dice) -> String {
        let legend = random_settings::legend(dice);
        let rows: Vec<String> = self.rows.into_iter().map(|row| String::from_utf8(row).unwrap()).collect();
        format!("+++\nbottom = '{}'\n{tuning}{legend}+++\n{}\n", self.bottom, rows.join("\n"))
    }

    /// Returns the row in which things stand on a floor that fills the last row.
    fn row_above_floor(&self) -> usize {
        self.rows.len() - 2
    }
}

/// Makes a large room that is mostly air, with a few sorts of terrain and thing scattered round the start.
pub fn open_air(dice: &mut Dice) -> String {
    let width = 30 + dice.below(40);
    let height = 16 + dice.below(16);
    let start_column = 3 + dice.below(8);
    let ground_row = height - 1 - dice.below(8);
    let mut grid = RoomGrid::new(width, height, dice.pick(&["pit", "pit", "floor"]));
    let any_glyph = [TERRAIN, THINGS, b"Fh"].concat();
    let glyphs = [b'#', dice.pick(TERRAIN), dice.pick(&any_glyph), dice.pick(&any_glyph)];
    for _ in 0..dice.below(24) {
        let glyph = dice.pick(&glyphs);
        let spread = dice.pick(&[6, 12, 40]);
        let column = (start_column + dice.below(spread)).saturating_sub(3) % width;
        let row = (ground_row + 2).saturating_sub(dice.below(spread)) % height;
        let is_terrain_or_material = TERRAIN.contains(&glyph) || b"J<>~".contains(&glyph);
        let length = if is_terrain_or_material { 1 + dice.below(7) } else { 1 };
        if glyph == b'H' || (glyph == b'#' && dice.below(3) == 0) {
            grid.down(glyph, (column, row), length);
            continue;
        }
        grid.across(glyph, (column, row), length);
        let needs_ground = b"^eSCX_s".contains(&glyph);
        if needs_ground && dice.below(8) > 0 {
            grid.across(b'#', (column, row + 1), length);
        }
    }
    for glyph in *b"ooooG" {
        grid.put(glyph, (dice.below(width), dice.below(height)));
    }
    grid.across(dice.pick(b"##="), (start_column - 2, ground_row), 4);
    grid.put(b'@', (start_column, ground_row - 1));
    grid.into_level(dice)
}

/// Draws a small room with a wall or a door in `wall_column`, and a coin and the goal beyond it. The wall usually
/// reaches the ceiling.
fn room_with_a_wall(dice: &mut Dice, wall_column: usize) -> RoomGrid {
    let width = wall_column + 5 + dice.below(6);
    let height = 5 + dice.below(6);
    let mut grid = RoomGrid::new(width, height, "pit");
    grid.across(b'#', (0, height - 1), width);
    let wall_top = dice.pick(&[0, 0, 0, 2]);
    grid.down(dice.pick(b"#||II"), (wall_column, wall_top), height - 1 - wall_top);
    grid.put(b'o', (wall_column + 1, height - 2));
    grid.put(b'G', (wall_column + 3, height - 2));
    grid.put(b'@', (2, height - 2));
    grid
}

/// Makes a room with a wall, and anything at all on the player's side of it.
pub fn clutter_by_a_wall(dice: &mut Dice) -> String {
    let wall_column = 5 + dice.below(14);
    let mut grid = room_with_a_wall(dice, wall_column);
    let count = dice.below(6);
    grid.put(dice.pick(b"..CSH^"), (wall_column - 1, grid.row_above_floor()));
    grid.scatter(dice, &[TERRAIN, THINGS].concat(), count, wall_column + 2);
    grid.into_level(dice)
}

/// Makes a room with a wall, and a fast platform behind the player that shoots at the wall and through it.
pub fn ramming_platform(dice: &mut Dice) -> String {
    let wall_column = 4 + dice.below(12);
    let mut grid = room_with_a_wall(dice, wall_column);
    let row = grid.row_above_floor();
    grid.put(b'R', (0, row));
    grid.put(dice.pick(b"...SC"), (3, row));
    grid.into_level(dice)
}

/// Makes a room whose wall stands on the bottom edge of the level, beside a lift that sinks out of the level.
pub fn wall_at_the_edge(dice: &mut Dice) -> String {
    let mut grid = RoomGrid::new(8, 4 + dice.below(3), dice.pick(&["pit", "pit", "pit", "floor"]));
    let last_row = grid.rows.len() - 1;
    grid.has_tiny_fast_player = dice.below(2) == 0;
    grid.down(dice.pick(b"##|I"), (3, dice.pick(&[0, 0, 0, 2])), last_row + 1);
    grid.across(b'V', (0, last_row), 3);
    grid.put(dice.pick(b"....SQ"), (1, last_row - 1));
    grid.put(b'@', (dice.pick(&[0, 2]), last_row - 1));
    grid.put(b'G', (4, last_row));
    grid.put(b'o', (4, last_row - 1));
    grid.into_level(dice)
}

/// Makes a room with a way to die, and checkpoints at the edge of the player's reach: on a ledge above, and in or
/// beside a wall.
pub fn checkpoints_and_deaths(dice: &mut Dice) -> String {
    let width = 12;
    let height = 16;
    let mut grid = RoomGrid::new(width, height, "pit");
    let ledge = height - 4 - dice.below(5);
    let floor = height - 1;
    grid.across(b'#', (0, floor), width);
    grid.across(dice.pick(b"=#"), (dice.below(3), ledge), width);
    grid.down(dice.pick(b".#|"), (7, ledge + 1), floor - ledge - 1);
    grid.put(dice.pick(b"CCCk"), (2 + dice.below(2), ledge - 1));
    grid.put(dice.pick(b".C"), (6 + dice.below(2), floor - 1));
    // The danger is spikes, a pit, walkers or nothing.
    let (danger, row) = dice.pick(&[(b'^', floor - 1), (b'.', floor), (b'e', floor - 1), (b'#', floor)]);
    grid.across(danger, (4, row), 2);
    grid.put(b'G', (9, dice.pick(&[ledge - 1, ledge - 4, floor - 1])));
    grid.put(b'@', (2, floor - 1));
    grid.scatter(dice, b"o", 4, width);
    grid.into_level(dice)
}

/// Makes a room with crates and a switch on the floor, between the player and a door or a high wall.
pub fn crates_and_switches(dice: &mut Dice) -> String {
    let width = 18;
    let wall_column = 9 + dice.below(4);
    let mut grid = RoomGrid::new(width, 16, "pit");
    let row = grid.row_above_floor();
    let wall_height = 3 + dice.below(6);
    grid.across(b'#', (0, row + 1), width);
    grid.across(dice.pick(b"####J>."), (dice.below(wall_column), row + 1), 1 + dice.below(3));
    let (barrier, height) = dice.pick(&[(b'#', wall_height), (b'#', wall_height), (b'|', row + 1), (b'I', row + 1)]);
    grid.down(barrier, (wall_column, row + 1 - height), height);
    let shelf_column = dice.below(wall_column);
    let shelf_row = row - dice.below(4);
    grid.across(dice.pick(b"..#="), (shelf_column, shelf_row), 3.min(wall_column - shelf_column));
    for glyphs in [&b"X"[..], b"X..", b"___s.", b"....YSrpPLU"] {
        grid.put(dice.pick(glyphs), (dice.below(wall_column), dice.pick(&[row, row, shelf_row - 1])));
    }
    grid.put(b'G', (wall_column + 3, row));
    grid.put(b'@', (dice.below(wall_column), row));
    grid.into_level(dice)
}

/// Makes a short ledge with almost nothing round it, so that each flight goes on to its very end.
pub fn lone_ledge(dice: &mut Dice) -> String {
    let mut grid = RoomGrid::new(90, 50, "pit");
    grid.across(dice.pick(b"###=J><^"), (2, 30), 4);
    grid.put(b'#', (1, 30));
    grid.put(dice.pick(b"....~Yr^hFH"), (4 + dice.below(4), 29 - dice.below(3)));
    grid.down(dice.pick(b"..#"), (8, 28), dice.below(6));
    grid.put(b'G', (8 + dice.below(40), 20 + dice.below(20)));
    grid.put(b'@', (1, 29));
    grid.into_level(dice)
}

/// Makes a room with a wall, and one of the test's own kinds on one side of it or on both.
pub fn user_kinds_by_a_wall(dice: &mut Dice) -> String {
    let mut grid = room_with_a_wall(dice, 7);
    let row = grid.row_above_floor();
    let [before_wall, beyond_wall] = *dice.pick(&[b"t.", b"u.", b"B.", b"b.", b"xz", b"xg", b".z"]);
    grid.put(before_wall, (4, row));
    grid.put(beyond_wall, (9, row));
    grid.put(dice.pick(b".^"), (0, row));
    let throws_upward = b"tuB".contains(&before_wall);
    if throws_upward {
        let sky = vec![vec![b'.'; grid.rows[0].len()]; 12];
        grid.rows.splice(..0, sky);
    }
    grid.into_level(dice)
}
