//! Lets levels share what has been made from a file, such as a decoded image, so that it is read and held only once.
//!
//! The cache never checks the disk. Whoever keeps a cache while files may change must call [`Files::invalidate`].

use std::any::{Any, TypeId};
use std::collections::{BTreeSet, VecDeque};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use rustc_hash::FxHashMap;

use super::Files;

/// How many values the cache keeps alive when nothing else is using them.
const MAX_KEPT_ALIVE: usize = 32;

type AnyValue = dyn Any + Send + Sync;

/// Values that have been made from files. Several threads can share one cache.
#[derive(Default)]
pub struct FileCache(Mutex<CacheContents>);

#[derive(Default)]
struct CacheContents {
    entries: FxHashMap<CacheKey, CacheEntry>,
    /// The most recently used value is last.
    kept_alive: VecDeque<Arc<AnyValue>>,
}

#[derive(PartialEq, Eq, Hash)]
struct CacheKey {
    value_type: TypeId,
    path: PathBuf,
    variant: String,
    skips_pixels: bool,
}

#[derive(Clone)]
struct CacheEntry {
    value: Weak<AnyValue>,
    /// What making the value added to [`Files::paths`].
    paths: Vec<PathBuf>,
    /// What making the value added to [`Files::unread_images`].
    unread_images: Vec<String>,
}

impl FileCache {
    /// Locks the cache. A panic on another thread can't have left it inconsistent, so a poisoned lock is accepted.
    fn lock(&self) -> MutexGuard<'_, CacheContents> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Keeps `value` in memory until the cache is invalidated, or until many other values have been used after it.
    fn keep_alive(&self, value: Arc<AnyValue>) {
        let kept_alive = &mut self.lock().kept_alive;
        kept_alive.retain(|other| !Arc::ptr_eq(other, &value));
        kept_alive.push_back(value);
        if kept_alive.len() > MAX_KEPT_ALIVE {
            kept_alive.pop_front();
        }
    }
}

impl fmt::Debug for FileCache {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("FileCache")
    }
}

impl Files {
    /// Turns caching on, if it isn't already. Every [`untracked`](Self::untracked) copy will share the same cache.
    pub(crate) fn with_cache(self) -> Self {
        Self { cache: Some(self.cache.unwrap_or_default()), ..self }
    }

    /// Calls `read` with caching turned on. If caching was off before, it is turned off again afterwards.
    pub(crate) fn with_temporary_cache<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let cache_before = self.cache.clone();
        self.cache.get_or_insert_default();
        let result = read(self);
        self.cache = cache_before;
        result
    }

    /// Drops every cached value that was made from one of the `changed` files, or that nothing else is using.
    pub(crate) fn invalidate(&self, changed: &BTreeSet<PathBuf>) {
        let Some(cache) = &self.cache else { return };
        let mut contents = cache.lock();
        contents.kept_alive.clear();
        contents.entries.retain(|_, entry| {
            let is_in_use = entry.value.strong_count() > 0;
            is_in_use && !entry.paths.iter().any(|path| changed.contains(path))
        });
    }

    /// Calls `read` to make a value from the file at `path`, unless an earlier call's value is still in use somewhere.
    /// In that case, returns the earlier value.
    ///
    /// `variant` tells apart different values of one type that are made from one file, such as one image with different
    /// transparent colours. Errors aren't cached.
    pub(crate) fn read_shared<T: Any + Send + Sync, E>(
        &mut self,
        path: &Path,
        variant: &str,
        read: impl FnOnce(&mut Self) -> Result<Arc<T>, E>,
    ) -> Result<Arc<T>, E> {
        let Some(cache) = self.cache.clone() else { return read(self) };
        let key = CacheKey {
            value_type: TypeId::of::<T>(),
            path: path.into(),
            variant: variant.into(),
            skips_pixels: self.skips_pixels,
        };
        let cached = cache.lock().entries.get(&key).cloned();
        if let Some(entry) = cached
            && let Some(value) = entry.value.upgrade()
            && let Ok(value) = value.downcast()
        {
            // The caller depends on the same files as if it had read them itself.
            self.paths.extend(entry.paths);
            self.unread_images.extend(entry.unread_images);
            return Ok(value);
        }

        // Whatever `read` adds to these two lists is stored with the value, to be added again for each later caller.
        let first_path = self.paths.len();
        let first_image = self.unread_images.len();
        let value = read(self)?;
        let entry = CacheEntry {
            value: Arc::<T>::downgrade(&value),
            paths: self.paths[first_path..].to_vec(),
            unread_images: self.unread_images[first_image..].to_vec(),
        };
        cache.lock().entries.insert(key, entry);
        Ok(value)
    }

    /// Works like [`read_shared`](Self::read_shared), but also keeps the value for a while after its last user has
    /// dropped it. This suits a value that several levels each need only while they are loading.
    pub(crate) fn read_cached<T: Any + Send + Sync, E>(
        &mut self,
        path: &Path,
        variant: &str,
        read: impl FnOnce(&mut Self) -> Result<Arc<T>, E>,
    ) -> Result<Arc<T>, E> {
        let value = self.read_shared(path, variant, read)?;
        if let Some(cache) = &self.cache {
            cache.keep_alive(value.clone());
        }
        Ok(value)
    }
}
