//! Lets levels share what was made of a file, so that it is read once and held once.
//!
//! The cache never looks at the disk. Whoever keeps one across a save must tell it which files changed.

use std::any::{Any, TypeId};
use std::collections::{BTreeSet, VecDeque};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use rustc_hash::FxHashMap;

use super::Files;

/// How many values the cache keeps alive by itself.
const MOST_RECENT: usize = 32;

type Value = dyn Any + Send + Sync;

#[derive(Default)]
pub struct Cache(Mutex<Entries>);

#[derive(Default)]
struct Entries {
    all: FxHashMap<Key, Entry>,
    /// The values of [`Files::cached`], with the most recently used last.
    recent: VecDeque<Arc<Value>>,
}

#[derive(PartialEq, Eq, Hash)]
struct Key {
    value_type: TypeId,
    path: PathBuf,
    variant: String,
    skips_pixels: bool,
}

#[derive(Clone)]
struct Entry {
    value: Weak<Value>,
    /// What reading the value added to the fields of the same names in [`Files`].
    paths: Vec<PathBuf>,
    unread_images: Vec<String>,
}

impl Cache {
    fn entries(&self) -> MutexGuard<'_, Entries> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Cache {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("Cache")
    }
}

impl Files {
    /// The same files, with a cache that every [`aside`](Self::aside) of them shares.
    pub(crate) fn with_cache(self) -> Self {
        Self { cache: Some(self.cache.unwrap_or_default()), ..self }
    }

    /// Calls `read` with a cache. If there was none before, there is none afterwards.
    pub(crate) fn caching<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.cache.clone();
        self.cache.get_or_insert_default();
        let result = read(self);
        self.cache = before;
        result
    }

    /// Forgets everything that was read from the `changed` files, and everything that only the cache was keeping.
    pub(crate) fn forget(&self, changed: &BTreeSet<PathBuf>) {
        let Some(cache) = &self.cache else { return };
        let mut entries = cache.entries();
        entries.recent.clear();
        let is_current = |entry: &Entry| !entry.paths.iter().any(|path| changed.contains(path));
        entries.all.retain(|_, entry| entry.value.strong_count() > 0 && is_current(entry));
    }

    /// What `read` makes of the file at `path`. While that value is in use anywhere, later calls get the same one.
    ///
    /// `variant` tells apart values of one type that come from one file. A failure isn't kept.
    pub(crate) fn shared<T: Any + Send + Sync, E>(
        &mut self,
        path: &Path,
        variant: &str,
        read: impl FnOnce(&mut Self) -> Result<Arc<T>, E>,
    ) -> Result<Arc<T>, E> {
        let Some(cache) = self.cache.clone() else { return read(self) };
        let key = Key {
            value_type: TypeId::of::<T>(),
            path: path.into(),
            variant: variant.into(),
            skips_pixels: self.skips_pixels,
        };
        let known = cache.entries().all.get(&key).cloned();
        if let Some(entry) = known
            && let Some(Ok(value)) = entry.value.upgrade().map(Arc::downcast)
        {
            self.paths.extend(entry.paths);
            self.unread_images.extend(entry.unread_images);
            return Ok(value);
        }
        let first_path = self.paths.len();
        let first_image = self.unread_images.len();
        let value = read(self)?;
        let entry = Entry {
            value: Arc::<T>::downgrade(&value),
            paths: self.paths[first_path..].to_vec(),
            unread_images: self.unread_images[first_image..].to_vec(),
        };
        cache.entries().all.insert(key, entry);
        Ok(value)
    }

    /// Like [`shared`](Self::shared), for a value that each level needs only while it is being read. The cache keeps
    /// the most recently used of these until the next save.
    pub(crate) fn cached<T: Any + Send + Sync, E>(
        &mut self,
        path: &Path,
        variant: &str,
        read: impl FnOnce(&mut Self) -> Result<Arc<T>, E>,
    ) -> Result<Arc<T>, E> {
        let value = self.shared(path, variant, read)?;
        if let Some(cache) = &self.cache {
            let kept: Arc<Value> = value.clone();
            let recent = &mut cache.entries().recent;
            recent.retain(|other| !Arc::ptr_eq(other, &kept));
            recent.push_back(kept);
            if recent.len() > MOST_RECENT {
                recent.pop_front();
            }
        }
        Ok(value)
    }
}
