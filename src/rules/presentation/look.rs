//! How a level is drawn. None of it changes the outcome.

use std::{collections::BTreeMap, sync::Arc};

use glam::UVec2;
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
    /// Drawn behind everything, in place of the skyline.
    #[serde(with = "backdrop")]
    pub backdrop: Option<Arc<Image>>,
    /// Sheets that replace the rectangles of a kind, by its name.
    pub sprites: BTreeMap<String, SpriteSheet>,
    /// A map's own pictures, which replace the terrain and the things that they show.
    pub art: Arc<Art>,
}

/// A whole game may have one backdrop.
mod backdrop {
    use std::sync::Arc;

    use serde::{Deserialize, Serialize};

    use crate::engine::{Image, shared};

    #[derive(Serialize, Deserialize)]
    struct Shared(#[serde(serialize_with = "shared::by_value", deserialize_with = "shared::deserialize")] Arc<Image>);

    pub fn serialize<S: serde::Serializer>(image: &Option<Arc<Image>>, out: S) -> Result<S::Ok, S::Error> {
        image.clone().map(Shared).serialize(out)
    }

    pub fn deserialize<'a, D: serde::Deserializer<'a>>(from: D) -> Result<Option<Arc<Image>>, D::Error> {
        Ok(Option::<Shared>::deserialize(from)?.map(|shared| shared.0))
    }
}

/// A sprite sheet: frames of one size, counted from 0 in reading order.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SpriteSheet {
    /// The pixels.
    #[serde(serialize_with = "shared::by_value", deserialize_with = "shared::deserialize")]
    pub image: Arc<Image>,
    /// One frame's width and height.
    pub frame: UVec2,
    /// The frames to cycle through in a mode that has no list of its own. Empty means all of them.
    pub frames: Vec<u32>,
    /// The frames for each mode, by its name. None is empty.
    pub modes: BTreeMap<String, Vec<u32>>,
}

impl SpriteSheet {
    /// One of `frames`, or of all the sheet's if that is empty. `pick` is told how many there are to choose from.
    pub fn choose(&self, frames: &[u32], pick: impl FnOnce(usize) -> usize) -> u32 {
        match frames {
            [] => pick((self.image.size / self.frame).element_product() as usize) as u32,
            _ => frames[pick(frames.len())],
        }
    }
}

/// The few colours of a world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Palette {
    /// Its name in a level's settings.
    #[serde(skip)]
    pub name: &'static str,
    /// The top of the sky.
    pub sky: Color,
    /// The sky at the horizon.
    pub horizon: Color,
    /// Solid ground.
    pub ground: Color,
    /// The lit top of ground, and whatever else can be stood on.
    pub edge: Color,
    /// Only ever what kills.
    pub danger: Color,
    /// What is worth having: coins, keys, the goal.
    pub gold: Color,
    /// What helps: springs, platforms, checkpoints.
    pub accent: Color,
    /// The guy, and text.
    pub guy: Color,
}

impl Palette {
    /// Every palette; the first is the default.
    pub const ALL: [Self; 4] = [
        Self::new("meadow", [0x2b5f8f, 0x8fcfd1, 0x1b2a3a, 0x8fe06a, 0xff4560, 0xffd54a, 0xffa04a, 0xffffff]),
        Self::new("dusk", [0x2a1a4a, 0xb0628a, 0x190f2b, 0xffc48c, 0xff3d3d, 0xffe45e, 0x6fe8d8, 0xffffff]),
        Self::new("night", [0x0b1436, 0x35609c, 0x060915, 0x6cc8ff, 0xff4d8d, 0xffe873, 0xa58bff, 0xffffff]),
        Self::new("plain", [0x000000, 0x000000, 0x505050, 0x909090, 0xff4040, 0xffe040, 0x40c0ff, 0xffffff]),
    ];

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

    /// Whether this is the prototype's look: bare rectangles on black.
    pub fn is_plain(&self) -> bool {
        self.sky == self.horizon
    }
}

impl Default for Palette {
    fn default() -> Self {
        Self::ALL[0]
    }
}
