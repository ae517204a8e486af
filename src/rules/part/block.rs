//! What makes a solid a *block*, which costs nothing while it waits.

use super::{EntityQuery, Part, Phase};
use crate::rules::{Area, Entity};

/// When a block must be updated, apart from when it has mail or a tag that it tests has changed.
pub(super) struct Block {
    /// The player may affect it while they overlap this box.
    wake_area: Option<Area>,
    /// Whether, with this value, it does nothing by itself.
    is_idle: EntityQuery<bool>,
}

impl Part {
    /// Makes this solid, which must never move, one of [`Phase::Blocks`]. It must be idle as it is placed.
    pub(crate) fn block(
        self,
        wake_area: Option<Area>,
        is_idle: impl Fn(&Entity) -> bool + Send + Sync + 'static,
    ) -> Self {
        let mut part = Self { phase: Phase::Blocks, ..self };
        part.block = Some(Box::new(Block { wake_area: None, is_idle: Box::new(is_idle) }));
        if let Some(area) = wake_area {
            part.wake_block_in(area);
        }
        part
    }

    /// If this is a block, makes it wake while the player is in `area` too.
    pub(in crate::rules) fn wake_block_in(&mut self, area: Area) {
        if let Some(block) = &mut self.block {
            block.wake_area = Some(block.wake_area.map_or(area, |known| known.union(area)));
            self.bounds = self.bounds.union(area);
        }
    }

    /// Returns whether this is a block that a player in `guy_area` may affect.
    #[inline]
    pub(in crate::rules) fn is_block_woken_from(&self, guy_area: Area) -> bool {
        self.block.as_ref().and_then(|block| block.wake_area).is_some_and(|area| area.overlaps(guy_area))
    }

    /// Returns whether `entity`, which this part defines, is a block that does nothing by itself.
    pub(in crate::rules) fn is_block_idle(&self, entity: &Entity) -> bool {
        self.block.as_ref().is_some_and(|block| (block.is_idle)(entity))
    }
}
