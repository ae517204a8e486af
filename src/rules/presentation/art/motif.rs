//! One picture of a map, which may be animated.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::engine::{Decal, Rect, shared};

/// A motif in its box.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct PlacedTile {
    #[serde(with = "shared")]
    pub tile: Arc<AnimatedTile>,
    pub area: Rect,
}

/// The frames of a tile, each with the millisecond of the loop at which it ends. There is at least one.
#[derive(Serialize, Deserialize)]
pub(crate) struct AnimatedTile(pub Vec<(Arc<Decal>, u64)>);

impl AnimatedTile {
    pub fn frame_at(&self, milliseconds: u64) -> &Arc<Decal> {
        match &self.0[..] {
            [_, .., (_, length)] => &self.0[self.0.partition_point(|&(_, end)| end <= milliseconds % length)].0,
            _ => &self.0[0].0,
        }
    }
}
