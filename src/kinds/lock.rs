//! What keys, switches and fireflies share with the doors and platforms that wait for them: a tag, and its colour.

use crate::engine::Color;
use crate::rules::{Mode, Palette, Placement, Problem, Scene, Thing, Value};

/// None is near a palette's colour of danger but red itself, which a designer must ask for.
const COLORS: [(&str, u32, &str); 8] = [
    ("blue", 0x5ab4ff, "..#.. .###. ##### .###. ..#.."),
    ("green", 0x6cf08c, "..#.. ..#.. .###. .###. #####"),
    ("purple", 0xc490ff, "..#.. ..#.. ##### ..#.. ..#.."),
    ("orange", 0xffa04a, ".###. ##.## #...# ##.## .###."),
    ("white", 0xf0f0f0, "##.## ##.## ..#.. ##.## ##.##"),
    ("red", 0xff7a6b, "##.## ##### ##### .###. ..#.."),
    ("pink", 0xff9ad0, "#.#.# #.#.# ##### ##### #####"),
    ("silver", 0xc0cad8, ".#### ###.. ##... ###.. .####"),
];

#[derive(Clone)]
pub struct Lock {
    /// As it was typed, in lower case.
    pub tag: String,
}

impl Lock {
    pub fn of(place: &Placement) -> Result<Self, Problem> {
        Ok(Self { tag: place.text("tag", "")?.to_lowercase() })
    }

    pub fn is_open(&self, scene: &Scene) -> bool {
        scene.tagged(&self.tag).any(|key| key.mode == Mode::TAKEN)
    }

    pub fn is_on(&self, thing: &Thing) -> bool {
        match thing.parameters.get("tag").map(|given| &given.value) {
            Some(Value::Text(text)) => text.to_lowercase() == self.tag,
            Some(other) => other.to_string() == self.tag,
            None => self.tag.is_empty(),
        }
    }

    /// The colour that it is named after; otherwise one of five, by its letters. With no name it is gold.
    pub fn color(&self, palette: &Palette) -> Color {
        if self.is_gold() {
            return palette.gold;
        }
        Color::hex(self.style().1)
    }

    /// A shape that goes with the colour, for those who can't tell colours apart. Gold has none.
    pub fn mark(&self) -> Option<Vec<&'static str>> {
        (!self.is_gold()).then(|| self.style().2.split(' ').collect())
    }

    fn is_gold(&self) -> bool {
        ["", "gold", "yellow"].contains(&self.tag.as_str())
    }

    fn style(&self) -> (&'static str, u32, &'static str) {
        let by_letters = self.tag.bytes().map(usize::from).sum::<usize>() % 5;
        *COLORS.iter().find(|(name, ..)| *name == self.tag).unwrap_or(&COLORS[by_letters])
    }
}
