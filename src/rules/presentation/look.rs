//! How a level is drawn. None of it changes the outcome.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{IVec2, UVec2};
use serde::{Deserialize, Serialize};

use crate::engine::{Color, Image, shared};
use crate::rules::Art;

/// A level's colours and images.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Look {
    /// The colours.
    pub palette: Palette,
    /// Whether only what is near a light can be seen.
    pub dark: bool,
    /// An image that is drawn behind everything, in place of the skyline.
    #[serde(with = "shared_backdrop")]
    pub backdrop: Option<Arc<Image>>,
    /// By the name of a kind or a tile, or by a legend's key, the sprite sheet that replaces its rectangles.
    pub sprites: BTreeMap<String, SpriteSheet>,
    /// Row by row, the glyph of each cell of terrain that has a sprite sheet under that glyph. It is empty if none has.
    pub terrain_glyphs: Arc<[Vec<Option<char>>]>,
    /// A map's own pictures, which replace the terrain and the things that they show.
    pub art: Arc<Art>,
}

impl Look {
    /// Returns the glyph under which `cell` has a sprite sheet, if it has one.
    pub(crate) fn terrain_glyph(&self, cell: IVec2) -> Option<char> {
        let row = self.terrain_glyphs.get(usize::try_from(cell.y).ok()?)?;
        *row.get(usize::try_from(cell.x).ok()?)?
    }
}

/// Serialises a backdrop so that it is stored only once, however many of a game's levels use it.
mod shared_backdrop {
    use std::sync::Arc;

    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use crate::engine::{Image, shared};

    #[derive(Serialize, Deserialize)]
    struct SharedImage(
        #[serde(serialize_with = "shared::by_value", deserialize_with = "shared::deserialize")] Arc<Image>,
    );

    /// Writes an optional image, or only a reference to it if an equal image has been written already.
    pub fn serialize<S: Serializer>(image: &Option<Arc<Image>>, serializer: S) -> Result<S::Ok, S::Error> {
        image.clone().map(SharedImage).serialize(serializer)
    }

    /// Reads an optional image. If it is a reference to one that was read earlier, the two share their memory.
    pub fn deserialize<'a, D: Deserializer<'a>>(deserializer: D) -> Result<Option<Arc<Image>>, D::Error> {
        let image = Option::<SharedImage>::deserialize(deserializer)?;
        Ok(image.map(|SharedImage(image)| image))
    }
}

/// An image that is cut into frames of one size. They are numbered from 0, in reading order.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SpriteSheet {
    /// The whole image.
    #[serde(serialize_with = "shared::by_value", deserialize_with = "shared::deserialize")]
    pub image: Arc<Image>,
    /// One frame's width and height, in pixels.
    pub frame: UVec2,
    /// The frames to cycle through in a mode that has no list of its own. An empty list means all of them.
    pub frames: Vec<u32>,
    /// By the name of a mode, the frames to cycle through in that mode. These lists are never empty.
    pub modes: BTreeMap<String, Vec<u32>>,
}

impl SpriteSheet {
    /// Picks a frame of this sprite sheet to draw, and returns its number in the sheet.
    ///
    /// The candidates are the frame numbers in `frames`, or every frame in the sheet if that list is empty. `pick` is
    /// given how many candidates there are, and returns the index of the one to use.
    pub fn choose(&self, frames: &[u32], pick: impl FnOnce(usize) -> usize) -> u32 {
        if frames.is_empty() {
            let frames_in_sheet = (self.image.size / self.frame).element_product();
            pick(frames_in_sheet as usize) as u32
        } else {
            frames[pick(frames.len())]
        }
    }
}

/// The few colours that a level is drawn in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Palette {
    /// The palette's name in a level's settings.
    #[serde(skip)]
    pub name: &'static str,
    /// The top of the sky.
    pub sky: Color,
    /// The sky at the horizon.
    pub horizon: Color,
    /// Solid ground.
    pub ground: Color,
    /// The lit top of the ground, and whatever else can be stood on.
    pub edge: Color,
    /// What kills, and nothing else.
    pub danger: Color,
    /// What is worth having: coins, keys and the goal.
    pub gold: Color,
    /// What helps: springs, platforms and checkpoints.
    pub accent: Color,
    /// The player, and text.
    pub guy: Color,
}

impl Palette {
    /// Every built-in palette. The first is the default.
    pub const ALL: [Self; 4] = [
        Self::new("meadow", [0x2b5f8f, 0x8fcfd1, 0x1b2a3a, 0x8fe06a, 0xff4560, 0xffd54a, 0xffa04a, 0xffffff]),
        Self::new("dusk", [0x2a1a4a, 0xb0628a, 0x190f2b, 0xffc48c, 0xff3d3d, 0xffe45e, 0x6fe8d8, 0xffffff]),
        Self::new("night", [0x0b1436, 0x35609c, 0x060915, 0x6cc8ff, 0xff4d8d, 0xffe873, 0xa58bff, 0xffffff]),
        Self::new("plain", [0x000000, 0x000000, 0x505050, 0x909090, 0xff4040, 0xffe040, 0x40c0ff, 0xffffff]),
    ];

    /// Makes a palette from eight colours, each written as `0xRRGGBB`, in the order of the fields.
    const fn new(name: &'static str, [sky, horizon, ground, edge, danger, gold, accent, guy]: [u32; 8]) -> Self {
        Self {
            name,
            sky: Color::hex(sky),
            horizon: Color::hex(horizon),
            ground: Color::hex(ground),
            edge: Color::hex(edge),
            danger: Color::hex(danger),
            gold: Color::hex(gold),
            accent: Color::hex(accent),
            guy: Color::hex(guy),
        }
    }

    /// Returns whether levels in this palette are drawn as bare rectangles, with no scenery. A sky of one flat colour
    /// marks such a palette.
    pub fn is_plain(&self) -> bool {
        self.sky == self.horizon
    }
}

impl Default for Palette {
    fn default() -> Self {
        Self::ALL[0]
    }
}
