//! One picture of a map's art, which may be animated.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::engine::{Decal, Rect, shared};

/// A tile, with the box that it is drawn in.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct PlacedTile {
    #[serde(with = "shared")]
    pub tile: Arc<AnimatedTile>,
    pub area: Rect,
}

/// The looping animation of a tile. A tile that isn't animated has one frame.
#[derive(Serialize, Deserialize)]
pub(crate) struct AnimatedTile {
    /// There is at least one.
    pub frames: Vec<TileFrame>,
}

/// One frame of an [`AnimatedTile`].
#[derive(Serialize, Deserialize)]
pub(crate) struct TileFrame {
    pub decal: Arc<Decal>,
    /// When the frame ends, in milliseconds from the start of the loop.
    pub end_ms: u64,
}

impl AnimatedTile {
    /// Returns the picture that the tile shows when its looping animation has run for `milliseconds`.
    pub fn frame_at(&self, milliseconds: u64) -> &Arc<Decal> {
        let index = match &self.frames[..] {
            [_, .., last] => {
                let time_in_loop = milliseconds % last.end_ms;
                self.frames.partition_point(|frame| frame.end_ms <= time_in_loop)
            }
            _ => 0,
        };
        &self.frames[index].decal
    }
}
