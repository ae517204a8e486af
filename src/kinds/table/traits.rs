//! The keys that stand beside a table's `states`. A legend line or a map's properties can override each for one thing.

use glam::IVec2;

use super::TableError;
use super::picture::{Paint, SHAPES};
use crate::rules::{Given, Problem, TILE, tiles};

/// The longest side of a thing, in tiles.
const MAX_SIDE: f64 = 64.0;

#[derive(Clone)]
pub struct Traits {
    /// It is `None` for a thing that is as large as it was placed.
    pub size: Option<IVec2>,
    /// `"left"` or `"right"`, or empty for toward the player's start.
    pub facing: &'static str,
    /// How far it may get from its home along each axis.
    pub leash: i32,
    /// How many of the things that it emits can exist at once.
    pub most: u32,
    /// What the word `tag` means in its states, in lower case.
    pub tag: String,
    pub shape: &'static str,
    /// As it was typed. It is empty for a colour that follows from what the thing does.
    pub color: String,
}

impl Default for Traits {
    fn default() -> Self {
        Self {
            size: None,
            facing: "",
            leash: 12 * TILE,
            most: 4,
            tag: String::new(),
            shape: SHAPES[0],
            color: String::new(),
        }
    }
}

impl Traits {
    pub const KEYS: &[&str] = &["size", "facing", "leash", "most", "tag", "shape", "color"];
    /// A line of help for each of the [`KEYS`](Self::KEYS).
    pub const HELP: [&str; 7] = [
        "Its width and height. It stands on the bottom of its cell.",
        "The way that it faces at first. By default it faces the player's start.",
        "How far it may get from where it was placed, across or up or down.",
        "How many of the things that it emits can exist at once.",
        "What the word `tag` means in its states.",
        "How it is drawn if it has no image.",
        "The name of a colour, or a code such as `#ff8800`.",
    ];

    /// Reads each key that is `given`, and takes the rest from `defaults`.
    pub fn read(given: &Given, defaults: &Self) -> Result<Self, Problem> {
        let default_size = defaults.size.unwrap_or(IVec2::splat(TILE));
        let size = given.optional_size("size", default_size, MAX_SIDE)?.or(defaults.size);
        let color = given.text("color", &defaults.color)?;
        if Paint::parse(&color).is_none() {
            return Err(given.reject("color", TableError::BadColor { names: Paint::names().collect() }));
        }
        Ok(Self {
            size,
            facing: given.choice("facing", defaults.facing, &["left", "right"])?,
            leash: given.length("leash", tiles(defaults.leash), 0.0..=100.0)?,
            most: given.count("most", defaults.most, 1..=16)?,
            tag: given.text("tag", &defaults.tag)?.to_lowercase(),
            shape: given.choice("shape", defaults.shape, &SHAPES)?,
            color,
        })
    }
}
