//! Lets levels share what was made of a file, so that it is read once and held once.

use std::any::{Any, TypeId};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Files;
use super::cache::{Entry, Key};

impl Files {
    /// The same files, with a cache that every [`aside`](Self::aside) of them shares.
    pub(crate) fn with_cache(self) -> Self {
        Self { cache: Some(self.cache.unwrap_or_default()), ..self }
    }

    /// Calls `read` with a cache. If there was none before, there is none afterwards.
    pub(crate) fn with_temporary_cache<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.cache.clone();
        self.cache.get_or_insert_default();
        let result = read(self);
        self.cache = before;
        result
    }

    /// Forgets everything that was read from the `changed` files, and everything that only the cache was keeping.
    pub(crate) fn invalidate(&self, changed: &BTreeSet<PathBuf>) {
        if let Some(cache) = &self.cache {
            cache.forget(changed);
        }
    }

    /// What `read` makes of the file at `path`. While that value is in use anywhere, later calls get the same one.
    ///
    /// `variant` tells apart values of one type that come from one file. A failure isn't kept.
    pub(crate) fn read_shared<T: Any + Send + Sync, E>(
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
        if let Some(entry) = cache.get(&key)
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
        cache.insert(key, entry);
        Ok(value)
    }

    /// Like [`shared`](Self::shared), for a value that each level needs only while it is being read. The cache keeps
    /// the most recently used of these until the next save.
    pub(crate) fn read_cached<T: Any + Send + Sync, E>(
        &mut self,
        path: &Path,
        variant: &str,
        read: impl FnOnce(&mut Self) -> Result<Arc<T>, E>,
    ) -> Result<Arc<T>, E> {
        let value = self.read_shared(path, variant, read)?;
        if let Some(cache) = &self.cache {
            cache.keep(value.clone());
        }
        Ok(value)
    }
}
