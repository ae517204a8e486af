//! Files that are being edited, which are read from memory in place of what is stored.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::storage::{FileKind, Storage};
use super::{Bundle, Files, disk::Disk};

/// A storage in which some files have been replaced or added.
#[derive(Clone, Debug)]
pub struct WithUnsaved {
    /// The storage underneath, or `None` for the disk.
    bundle: Option<Bundle>,
    /// The contents of each replaced file, by its [identity](Files::identity_of).
    files: Arc<BTreeMap<PathBuf, Arc<[u8]>>>,
}

impl Files {
    /// Returns a source that reads these `files` from memory, and everything else as this one does. Each file is named by
    /// its [identity](Self::identity_of).
    pub fn with_unsaved(&self, files: BTreeMap<PathBuf, Arc<[u8]>>) -> Self {
        Self { unsaved: Some(WithUnsaved { bundle: self.bundle.clone(), files: Arc::new(files) }), ..self.untracked() }
    }

    /// Returns a path that is the same for every spelling of `path`, whether or not the file or its folder exists.
    pub fn identity_of(&self, path: &Path) -> PathBuf {
        identity_in(self.storage(), path)
    }
}

fn identity_in(storage: &dyn Storage, path: &Path) -> PathBuf {
    let path = Path::new(".").join(path);
    for existing in path.ancestors() {
        if let (Some(canonical), Ok(rest)) = (storage.canonical(existing), path.strip_prefix(existing)) {
            return super::storage::collapse_parent_steps(&canonical.join(rest));
        }
    }
    path
}

impl WithUnsaved {
    fn stored(&self) -> &dyn Storage {
        match &self.bundle {
            Some(bundle) => bundle,
            None => &Disk,
        }
    }

    fn unsaved(&self, path: &Path) -> Option<&[u8]> {
        self.files.get(&identity_in(self.stored(), path)).map(Arc::as_ref)
    }
}

impl Storage for WithUnsaved {
    fn kind_of(&self, path: &Path) -> Option<FileKind> {
        match self.unsaved(path) {
            Some(bytes) => Some(FileKind::File { bytes: bytes.len() as u64 }),
            None => self.stored().kind_of(path),
        }
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        match self.unsaved(path) {
            Some(bytes) => Ok(Box::new(bytes)),
            None => self.stored().open(path),
        }
    }

    fn names_in(&self, folder: &Path) -> Vec<OsString> {
        self.stored().names_in(folder)
    }

    fn canonical(&self, path: &Path) -> Option<PathBuf> {
        let identity = identity_in(self.stored(), path);
        if self.files.contains_key(&identity) { Some(identity) } else { self.stored().canonical(path) }
    }

    fn working_folder(&self) -> PathBuf {
        self.stored().working_folder()
    }

    fn home_folder(&self) -> Option<PathBuf> {
        self.stored().home_folder()
    }
}
