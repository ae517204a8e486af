//! Keeps the distance fields of a map, so that the many searches of a playtest build each only once.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::distances::DistanceField;
use super::graph::{Layout, NavigationGraph};
use super::waypoints::WaypointMap;
use crate::check::budget::Budget;
use crate::check::options::Limit;
use crate::rules::Area;

/// A field depends only on these, so whether it was in the cache can't change a search.
type FieldKey = (Layout, Vec<Area>);

#[derive(Default)]
struct CachedFields {
    by_key: FxHashMap<FieldKey, Arc<DistanceField>>,
    bytes: usize,
}

/// The distance fields that have been built on one [`WaypointMap`].
#[derive(Clone, Default)]
pub struct FieldCache(Arc<Mutex<CachedFields>>);

impl WaypointMap<'_> {
    /// Returns the estimated ticks from every waypoint to the nearest of `targets`, with the doors, crates and powers of
    /// `layout`.
    pub(super) fn distance_field(
        &self,
        layout: &Layout,
        targets: &[Area],
        budget: Budget,
    ) -> Result<Arc<DistanceField>, Limit> {
        let lock_cache = || self.fields.0.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (layout.clone(), targets.to_vec());
        if let Some(field) = lock_cache().by_key.get(&key) {
            return Ok(field.clone());
        }
        let graph = NavigationGraph::new(self, layout, budget)?;
        let field = Arc::new(DistanceField::new(self, graph, targets, budget)?);

        let mut cache = lock_cache();
        if cache.bytes + field.bytes() > budget.options.memory / 2 {
            *cache = CachedFields::default();
        }
        cache.bytes += field.bytes();
        cache.by_key.insert(key, field.clone());
        Ok(field)
    }
}
