//! What has been made of files, by the file and the type of the value.
//!
//! The cache never looks at the disk. Whoever keeps one across a save must tell it which files changed.

use std::any::{Any, TypeId};
use std::collections::{BTreeSet, VecDeque};
use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use rustc_hash::FxHashMap;

/// How many values the cache keeps alive by itself.
const MOST_RECENT: usize = 32;

type Value = dyn Any + Send + Sync;

#[derive(Default)]
pub struct FileCache(Mutex<Entries>);

#[derive(Default)]
struct Entries {
    all: FxHashMap<Key, Entry>,
    /// The values that it keeps alive, with the most recently used last.
    recent: VecDeque<Arc<Value>>,
}

#[derive(PartialEq, Eq, Hash)]
pub struct Key {
    pub value_type: TypeId,
    pub path: PathBuf,
    pub variant: String,
    pub skips_pixels: bool,
}

#[derive(Clone)]
pub struct Entry {
    pub value: Weak<Value>,
    /// What reading the value added to the fields of the same names in `Files`.
    pub paths: Vec<PathBuf>,
    pub unread_images: Vec<String>,
}

impl FileCache {
    pub fn get(&self, key: &Key) -> Option<Entry> {
        self.entries().all.get(key).cloned()
    }

    pub fn insert(&self, key: Key, entry: Entry) {
        self.entries().all.insert(key, entry);
    }

    /// Keeps `value` alive until the next save, or until many others have been used since.
    pub fn keep(&self, value: Arc<Value>) {
        let recent = &mut self.entries().recent;
        recent.retain(|other| !Arc::ptr_eq(other, &value));
        recent.push_back(value);
        if recent.len() > MOST_RECENT {
            recent.pop_front();
        }
    }

    pub fn forget(&self, changed: &BTreeSet<PathBuf>) {
        let mut entries = self.entries();
        entries.recent.clear();
        let is_current = |entry: &Entry| !entry.paths.iter().any(|path| changed.contains(path));
        entries.all.retain(|_, entry| entry.value.strong_count() > 0 && is_current(entry));
    }

    fn entries(&self) -> MutexGuard<'_, Entries> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for FileCache {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("Cache")
    }
}
