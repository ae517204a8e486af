//! The one way to a level's files, whether they are on the disk or in a bundle.

mod bundle;
mod cache;
mod disk;
mod mistaken;
mod paths;
mod private;
mod sharing;
mod storage;

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::rules::{FilePosition, Problem, SourceText};
pub use bundle::{Bundle, built_in_levels};
use cache::FileCache;
pub use disk::is_same_file;
pub use mistaken::detect_placeholder;
use storage::{Found, Storage};

const MAX_BYTES: u64 = 64 << 20;

/// Where files come from, which is the disk by default, and which of them were asked for, so that they can be watched.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Files {
    /// In the order asked, whether or not they were there.
    pub paths: Vec<PathBuf>,
    /// Whether images are only measured, and left out of the level, as nothing will be drawn.
    pub skips_pixels: bool,
    /// Read in place of the disk.
    pub(crate) bundle: Option<Bundle>,
    /// The note for each image of a map that couldn't be read.
    pub(crate) unread_images: Vec<String>,
    /// Without one, every file is read each time that it is asked for.
    pub(crate) cache: Option<Arc<FileCache>>,
}

impl Files {
    /// The files of `bundle`, and nothing on the disk.
    pub fn from_bundle(bundle: Bundle) -> Self {
        Self { bundle: Some(bundle), ..Self::default() }
    }

    /// The disk, for reading a level that won't be drawn.
    pub fn without_pixels() -> Self {
        Self { skips_pixels: true, ..Self::default() }
    }

    /// A file's bytes, if it is within the limit of 64 MiB. A pipe or a device is refused.
    pub fn read_bytes(&mut self, path: &Path) -> Result<Vec<u8>, Problem> {
        self.paths.push(path.into());
        self.refuse_pipe(path).and_then(|()| self.read(path))
    }

    /// A file's text: UTF-8, or UTF-16 with a byte-order mark.
    pub fn read_text(&mut self, path: &Path) -> Result<Arc<SourceText>, Problem> {
        decode(path, &self.read_bytes(path)?)
    }

    /// The same for a `what` that another file names, at `place`, where a failure to open it is reported.
    pub(crate) fn read_referenced_text(
        &mut self,
        what: &str,
        path: &Path,
        place: &FilePosition,
    ) -> Result<Arc<SourceText>, Problem> {
        let unread = |cause| Problem::new(format!("can't read the {what} {}: {cause}", path.display()));
        self.read_text(path).map_err(|it| if it.place.is_some() { it } else { unread(it.cause).at(place.clone()) })
    }

    /// The same for what the user has named, which may be a pipe.
    pub(crate) fn read_text_or_pipe(&mut self, path: &Path) -> Result<Arc<SourceText>, Problem> {
        self.paths.push(path.into());
        decode(path, &self.read(path)?)
    }

    /// The same files, for a look at some that the level doesn't depend on.
    pub(crate) fn untracked(&self) -> Self {
        Self {
            skips_pixels: self.skips_pixels,
            bundle: self.bundle.clone(),
            cache: self.cache.clone(),
            ..Self::default()
        }
    }

    /// Whether there is a file, a folder or anything else at `path`.
    pub(crate) fn contains(&self, path: &Path) -> bool {
        self.storage().find(path).is_some()
    }

    /// In bytes, if it is a plain file.
    pub(crate) fn file_size(&self, path: &Path) -> Option<u64> {
        if let Some(Found::File(bytes)) = self.storage().find(path) { Some(bytes) } else { None }
    }

    pub(crate) fn is_folder(&self, path: &Path) -> bool {
        matches!(self.storage().find(path), Some(Found::Folder))
    }

    pub(crate) fn has_file(&self, path: &Path) -> bool {
        self.file_size(path).is_some()
    }

    /// Fails for a pipe or a device: reading one may wait for ever.
    pub(crate) fn refuse_pipe(&self, path: &Path) -> Result<(), Problem> {
        match self.storage().find(path) {
            Some(Found::Pipe) => Err(Problem::new("this is a pipe or a device, not a file").in_file(path.display())),
            _ => Ok(()),
        }
    }

    fn storage(&self) -> &dyn Storage {
        self.bundle.as_ref().map_or(&disk::Disk, |bundle| bundle)
    }

    fn read(&self, path: &Path) -> Result<Vec<u8>, Problem> {
        self.read_within_limit(path).map_err(|cause| Problem::new(cause.to_string()).in_file(path.display()))
    }

    fn read_within_limit(&self, path: &Path) -> io::Result<Vec<u8>> {
        let too_large = || io::Error::other("the file is too large; the limit is 64 MiB");
        let file = self.storage().open(path)?;
        if self.file_size(path).is_some_and(|bytes| bytes > MAX_BYTES) {
            return Err(too_large());
        }
        // A pipe or a device has no length to ask for.
        let mut bytes = Vec::new();
        if file.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES { Err(too_large()) } else { Ok(bytes) }
    }
}

fn decode(path: &Path, bytes: &[u8]) -> Result<Arc<SourceText>, Problem> {
    if let Some(cause) = detect_placeholder(bytes).or_else(|| mistaken::document(bytes)) {
        return Err(Problem::new(cause).in_file(path.display()));
    }
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    let source = SourceText::new(path, &text);
    if let Some(offset) = mistaken::merge_conflict(&source.text) {
        let cause = "this is an unresolved merge conflict; keep one version, and delete the lines that mark it";
        return Err(Problem::new(cause).at(source.position_at(offset)));
    }
    match source.text.find(if malformed { '\u{fffd}' } else { '\0' }) {
        None => Ok(source),
        Some(offset) => {
            let cause = "this isn't UTF-8 text, or UTF-16 with a byte-order mark; save the file as UTF-8";
            Err(Problem::new(cause).at(source.position_at(offset)))
        }
    }
}
