//! Builds a tiny level piece by piece, so that each piece touches the one before.

use std::collections::BTreeMap;

use boxhop::glam::{IVec2, ivec2};

use crate::common::dice::Dice;
use crate::common::drawn::Drawn;

const SIZE: IVec2 = ivec2(80, 30);
const FIRST_GROUND_ROW: i32 = 18;
/// The glyphs that are free for a legend.
const GLYPHS: &str = "ABDEFIJKLMNOPQRSTUVWXYZabcdfghijklmnpqrstuvwxyz";

/// What surrounds the pieces.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Surroundings {
    /// Open air, so that every flight goes on to its end.
    Island,
    /// A floor that leads to a high wall, with nothing to die of.
    Yard,
    /// Solid rock with sealed pockets, which show any way through a wall.
    Cave,
}

/// A tiny level under construction. Ground is laid column by column, and things are placed on or near it.
pub struct LevelBuilder {
    pub dice: Dice,
    /// 1 if the ground is laid from left to right, and -1 if from right to left.
    pub heading: i32,
    /// The top of the ground in the last column that was laid.
    pub ground: IVec2,
    /// The cell of the last piece, which the next one is put beside.
    anchor: IVec2,
    /// The cell above the first ground.
    entrance: IVec2,
    /// Whether things go in a row along the ground, and not in a heap.
    places_in_a_row: bool,
    /// What the ground under such a row is made of.
    material: char,
    /// The top of each column of ground.
    surface: Vec<IVec2>,
    cells: BTreeMap<[i32; 2], char>,
    legend: Vec<String>,
    /// The lines under `[kinds]`.
    tables: Vec<String>,
    tuning: BTreeMap<&'static str, String>,
    pub shapes: Vec<Drawn>,
    pub is_joined: bool,
}

impl LevelBuilder {
    /// Begins a level with a short stretch of ground under the start. The `seed` decides every random choice.
    pub fn new(seed: u64) -> Self {
        let mut dice = Dice::new(seed);
        let heading = dice.pick(&[1, -1]);
        let entrance = ivec2(SIZE.x / 2 - 22 * heading, FIRST_GROUND_ROW - 1);
        let places_in_a_row = dice.below(2) == 0;
        let abilities = ["glide", "hit_points", "shooting", "sword"];
        let mut level = Self {
            dice,
            heading,
            ground: entrance + ivec2(-heading, 1),
            anchor: entrance,
            entrance,
            places_in_a_row,
            material: '#',
            surface: Vec::new(),
            cells: BTreeMap::new(),
            legend: Vec::new(),
            tables: Vec::new(),
            tuning: abilities.into_iter().map(|name| (name, "false".into())).collect(),
            shapes: Vec::new(),
            is_joined: false,
        };
        let length = level.whole_number(2, 3);
        level.lay_ground('#', length);
        level
    }

    /// Returns a random whole number from `least` to `most`.
    pub fn whole_number(&mut self, least: i32, most: i32) -> i32 {
        least + self.dice.below((most - least + 1) as usize) as i32
    }

    /// Returns a number from `least` to `most` as TOML. It is often the `usual` value, and sometimes an extreme.
    pub fn toml_number(&mut self, usual: f64, least: f64, most: f64) -> String {
        format!("{:?}", self.dice.setting(usual, least, most))
    }

    /// Returns 1 for right or -1 for left. Two times in three it is the direction in which the ground is laid.
    pub fn random_direction(&mut self) -> i32 {
        self.heading * self.dice.pick(&[1, 1, -1])
    }

    /// Sets one value in the level's `[tuning]`.
    pub fn tune(&mut self, setting: &'static str, value: impl ToString) {
        self.tuning.insert(setting, value.to_string());
    }

    /// Adds a kind whose table has these `keys`, and returns its name.
    pub fn define_kind(&mut self, keys: &str) -> String {
        let name = format!("kind{}", self.tables.len());
        self.tables.push(format!("{name} = {{ {keys} }}\n"));
        name
    }

    /// Adds a line to the legend, and returns its glyph.
    pub fn define(&mut self, kind: &str, parameters: &str) -> char {
        let glyph = GLYPHS.chars().nth(self.legend.len()).expect("a tiny level has only a few pieces");
        self.legend.push(format!("{glyph} = {{ kind = '{kind}', {parameters} }}\n"));
        glyph
    }

    pub fn set(&mut self, cell: IVec2, glyph: char) {
        self.cells.insert(cell.to_array(), glyph);
    }

    fn is_empty(&self, cell: IVec2) -> bool {
        !self.cells.contains_key(&cell.to_array()) && cell != self.entrance
    }

    /// Extends the ground by `columns`, with the glyph `top` as its surface.
    pub fn lay_ground(&mut self, top: char, columns: i32) {
        for _ in 0..columns {
            self.ground.x += self.heading;
            for row in self.ground.y + 1..=FIRST_GROUND_ROW.max(self.ground.y) {
                self.set(self.ground.with_y(row), '#');
            }
            self.set(self.ground, top);
            self.surface.push(self.ground);
        }
        if columns > 0 {
            self.anchor = self.ground - ivec2(self.heading * self.whole_number(0, columns - 1), 1);
        }
    }

    /// Extends the ground with the material `glyph`. It often replaces the earlier ground too, so that it lies under
    /// the other things.
    pub fn lay_material(&mut self, glyph: char) {
        self.material = glyph;
        if self.places_in_a_row || self.dice.below(2) == 0 {
            for cell in self.surface.clone() {
                if self.cells[&cell.to_array()] == '#' {
                    self.set(cell, glyph);
                }
            }
        }
        let columns = self.whole_number(2, 6);
        self.lay_ground(glyph, columns);
    }

    /// Moves the place for the next piece by `offset`, for example to where a platform or a portal leads.
    pub fn lead_to(&mut self, offset: IVec2) {
        self.anchor = (self.anchor + offset).clamp(IVec2::ONE, ivec2(SIZE.x - 2, FIRST_GROUND_ROW - 1));
    }

    /// Lays a column with no ground in it.
    pub fn lay_gap(&mut self) {
        self.ground.x += self.heading;
        self.anchor = self.ground;
    }

    /// Chooses an empty cell for the next piece: at the last one, on top of it, beside it, or near it.
    pub fn next_cell(&mut self) -> IVec2 {
        loop {
            let near = ivec2(self.whole_number(-2, 2), self.whole_number(-3, 1));
            let beside = IVec2::X * self.random_direction();
            let offset = self.dice.pick(&[IVec2::ZERO, IVec2::ZERO, IVec2::NEG_Y, IVec2::NEG_Y, beside, beside, near]);
            let cell = self.anchor + offset;
            if self.is_empty(cell) {
                self.anchor = cell;
                return cell;
            }
            if self.dice.below(8) == 0 {
                self.anchor.y -= 1;
            }
        }
    }

    /// Places a thing of this `kind` in the next cell. Unless things go in a row, it sometimes gets a solid tile beside
    /// it.
    pub fn place(&mut self, kind: &str, parameters: &str) {
        let glyph = self.define(kind, parameters);
        if self.places_in_a_row {
            let columns = self.whole_number(1, 3);
            self.lay_ground(self.material, columns);
            self.anchor = self.ground - IVec2::Y;
        }
        let cell = if self.places_in_a_row && self.is_empty(self.anchor) { self.anchor } else { self.next_cell() };
        self.set(cell, glyph);
        if !self.places_in_a_row && self.dice.below(3) == 0 {
            let side = self.dice.pick(&[IVec2::NEG_X, IVec2::X, IVec2::NEG_Y, IVec2::Y]);
            self.fill(cell + side);
        }
    }

    /// Puts `glyph` in the empty cells of a line that begins in the next cell.
    pub fn place_line(&mut self, glyph: char, step: IVec2, length: i32) {
        let first = self.next_cell();
        for cell in (0..length).map(|index| first + step * index) {
            if self.is_empty(cell) {
                self.set(cell, glyph);
            }
        }
    }

    /// Adds the start, a goal, coins and the surroundings, and returns the text of the level.
    pub fn finish(&mut self) -> String {
        let surroundings =
            self.dice.pick(&[Surroundings::Island, Surroundings::Island, Surroundings::Yard, Surroundings::Cave]);
        match surroundings {
            Surroundings::Island => {}
            Surroundings::Yard => self.build_yard(),
            Surroundings::Cave => self.build_cave(),
        }
        for glyph in ['o', 'o', 'o', 'G'] {
            let cell = ivec2(self.whole_number(0, SIZE.x - 1), self.whole_number(0, SIZE.y - 1));
            self.set(cell, glyph);
        }
        self.set(self.entrance, '@');

        let bottom = self.dice.pick(&["pit", "pit", "floor"]);
        let tuning: String = self.tuning.iter().map(|(name, value)| format!("{name} = {value}\n")).collect();
        let mut text = format!(
            "+++\nbottom = '{bottom}'\n[tuning]\n{tuning}[kinds]\n{}[legend]\n{}+++\n",
            self.tables.concat(),
            self.legend.concat()
        );
        let rows = if surroundings == Surroundings::Yard { FIRST_GROUND_ROW + 2 } else { SIZE.y };
        for row in 0..rows {
            text.extend((0..SIZE.x).map(|column| self.cells.get(&[column, row]).copied().unwrap_or('.')));
            text.push('\n');
        }
        text
    }

    /// Makes `cell` solid, if it is empty.
    fn fill(&mut self, cell: IVec2) {
        if self.is_empty(cell) {
            self.set(cell, '#');
        }
    }

    /// Ends the ground at a high wall, and puts a floor under the whole level.
    fn build_yard(&mut self) {
        let length = self.whole_number(1, 12);
        let height = self.whole_number(3, 9);
        self.lay_ground('#', length);
        self.ground.y -= height;
        self.lay_ground('#', 3);
        for column in 0..SIZE.x {
            self.fill(ivec2(column, FIRST_GROUND_ROW));
            self.fill(ivec2(column, FIRST_GROUND_ROW + 1));
        }
    }

    /// Encloses the pieces in rock that is riddled with sealed pockets.
    fn build_cave(&mut self) {
        let headroom = self.whole_number(2, 4);
        let used = self.cells.keys().map(|&cell| IVec2::from(cell));
        let first = used.clone().fold(IVec2::MAX, IVec2::min) - ivec2(0, headroom);
        let last = used.fold(IVec2::MIN, IVec2::max) + IVec2::X * self.dice.pick(&[0, 2, 20]);
        // The largest body needs room to begin in.
        let first = first.min(self.entrance - 3);
        let last = last.max(self.entrance + IVec2::X * 3);
        let pocket = ivec2(self.whole_number(2, 5), self.whole_number(2, 4));
        for cell in (0..SIZE.y).flat_map(|row| (0..SIZE.x).map(move |column| ivec2(column, row))) {
            let is_inside = cell.cmpge(first).all() && cell.cmple(last).all();
            let is_at_the_wall = cell.cmpge(first - 1).all() && cell.cmple(last + 1).all();
            if !is_inside && (is_at_the_wall || (cell % pocket).cmpeq(IVec2::ZERO).any()) {
                self.fill(cell);
            }
        }
    }
}
