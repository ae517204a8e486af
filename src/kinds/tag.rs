//! Tags: the names that connect keys, switches and fireflies to the doors, platforms and saws that wait for them.

use crate::engine::Color;
use crate::rules::{Palette, Placement, Problem, Scene, Thing, Value};

/// How the things with one tag are drawn.
struct TagStyle {
    name: &'static str,
    color: Color,
    /// Rows of an icon, for players who can't tell the colours apart.
    symbol: [&'static str; 5],
}

/// The tags that name a colour. Only red is close to the palettes' colour of danger, so it is never chosen by default.
static STYLES: [TagStyle; 8] = [
    TagStyle { name: "blue", color: Color::hex(0x5ab4ff), symbol: ["..#..", ".###.", "#####", ".###.", "..#.."] },
    TagStyle { name: "green", color: Color::hex(0x6cf08c), symbol: ["..#..", "..#..", ".###.", ".###.", "#####"] },
    TagStyle { name: "purple", color: Color::hex(0xc490ff), symbol: ["..#..", "..#..", "#####", "..#..", "..#.."] },
    TagStyle { name: "orange", color: Color::hex(0xffa04a), symbol: [".###.", "##.##", "#...#", "##.##", ".###."] },
    TagStyle { name: "white", color: Color::hex(0xf0f0f0), symbol: ["##.##", "##.##", "..#..", "##.##", "##.##"] },
    TagStyle { name: "red", color: Color::hex(0xff7a6b), symbol: ["##.##", "#####", "#####", ".###.", "..#.."] },
    TagStyle { name: "pink", color: Color::hex(0xff9ad0), symbol: ["#.#.#", "#.#.#", "#####", "#####", "#####"] },
    TagStyle { name: "silver", color: Color::hex(0xc0cad8), symbol: [".####", "###..", "##...", "###..", ".####"] },
];

/// A tag that names no colour gets one of this many styles, from the start of [`STYLES`].
const DEFAULT_STYLE_COUNT: usize = 5;

/// The value of a thing's `tag` parameter.
#[derive(Clone)]
pub struct Tag {
    /// In lower case. It is empty for a thing that was given no tag.
    pub name: String,
}

impl Tag {
    /// Reads the `tag` parameter. A thing without one has the empty tag.
    pub fn read(place: &Placement) -> Result<Self, Problem> {
        Ok(Self { name: place.text("tag", "")?.to_lowercase() })
    }

    /// Reads the `tag` parameter, or returns `None` if the thing doesn't have one.
    pub fn read_optional(place: &Placement) -> Result<Option<Self>, Problem> {
        Ok(place.optional_text("tag")?.map(|name| Self { name: name.to_lowercase() }))
    }

    /// Returns whether anything with this tag is set: a collected key, a pressed switch, or fireflies at
    /// their lantern.
    pub fn is_triggered(&self, scene: &Scene) -> bool {
        scene.is_tag_set(&self.name)
    }

    /// Returns whether the `tag` parameter of `thing` is this tag.
    pub fn matches(&self, thing: &Thing) -> bool {
        match thing.parameters.get("tag").map(|parameter| &parameter.value) {
            Some(Value::Text(text)) => text.to_lowercase() == self.name,
            Some(other) => other.to_string() == self.name,
            None => self.name.is_empty(),
        }
    }

    /// Lists the tags that name a colour.
    pub fn color_names() -> impl Iterator<Item = &'static str> {
        STYLES.iter().map(|style| style.name)
    }

    /// Returns the colour in which things with this tag are drawn. The empty tag is gold.
    pub fn color(&self, palette: &Palette) -> Color {
        self.style().map_or(palette.gold, |style| style.color)
    }

    /// Returns the rows of the icon that goes with this tag's colour. Gold has no icon.
    pub fn symbol(&self) -> Option<&'static [&'static str]> {
        self.style().map(|style| &style.symbol[..])
    }

    /// Returns the style that this tag names, or one chosen by the sum of its bytes if it names no colour. Returns `None`
    /// for the tags that are drawn in the palette's gold.
    fn style(&self) -> Option<&'static TagStyle> {
        if ["", "gold", "yellow"].contains(&self.name.as_str()) {
            return None;
        }
        let named = STYLES.iter().find(|style| style.name == self.name);
        let byte_sum: usize = self.name.bytes().map(usize::from).sum();
        Some(named.unwrap_or(&STYLES[byte_sum % DEFAULT_STYLE_COUNT]))
    }
}
