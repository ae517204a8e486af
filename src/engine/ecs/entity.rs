//! The handle by which an entity is named.

/// A handle to one entity of a [`World`](super::World). It also works in later clones of that world.
///
/// Once the entity is despawned, the handle matches nothing, even if another entity reuses its slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Entity {
    pub(super) slot: u32,
    pub(super) generation: u32,
}
