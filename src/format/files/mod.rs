//! Reads files for the rest of `format`, from the disk or from a bundle in memory.

mod bundle;
mod cache;
mod disk;
mod paths;
mod redact;
mod storage;
mod unsaved;
mod wrong_format;

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::rules::{Detail, FilePosition, Message, Problem, SourceText};
pub use bundle::{Bundle, built_in_levels};
use cache::FileCache;
pub use disk::is_same_file;
use storage::{FileKind, Storage};
pub use wrong_format::{WrongFormat, detect_placeholder};

const MAX_BYTES: u64 = 64 << 20;

/// Why a file can't be read.
#[derive(Debug)]
pub enum FileError {
    NotFound,
    IsFolder,
    IsPipeOrDevice,
    TooLarge,
    NotUnicode,
    MergeConflict,
    /// The operating system reported an error.
    System(io::Error),
    /// A file that another file refers to can't be read. `what` is the noun for it, such as "tileset".
    BrokenReference {
        what: String,
        path: PathBuf,
        cause: Message,
    },
    /// There is an error in a file that `referrer` refers to, but the file may be private, so the error isn't shown.
    Redacted {
        referrer: PathBuf,
    },
}

impl Detail for FileError {}

/// The source of the files that a level is read from. The default is the disk.
///
/// It also records each path that is read, so that the caller can watch those files for changes.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Files {
    /// Every path that has been asked for, in order, whether or not the file exists.
    pub paths: Vec<PathBuf>,
    /// Whether images are only measured instead of decoded. This saves time if the level won't be drawn.
    pub skips_pixels: bool,
    /// The files to read instead of the disk.
    pub(crate) bundle: Option<Bundle>,
    /// The editor's files, which are read in place of those in the bundle or on the disk.
    pub(crate) unsaved: Option<unsaved::WithUnsaved>,
    /// A note for each image of a map that couldn't be read.
    pub(crate) unread_images: Vec<String>,
    /// Without a cache, a file is read again each time that it is asked for.
    pub(crate) cache: Option<Arc<FileCache>>,
}

impl Files {
    /// Creates a source that reads only from `bundle`, and never from the disk.
    pub fn from_bundle(bundle: Bundle) -> Self {
        Self { bundle: Some(bundle), ..Self::default() }
    }

    /// Creates a source that reads from the disk but doesn't decode images, for a level that won't be drawn.
    pub fn without_pixels() -> Self {
        Self { skips_pixels: true, ..Self::default() }
    }

    /// Reads a file, and records its path. Fails for a file of over 64 MiB, and for a pipe or a device.
    pub fn read_bytes(&mut self, path: &Path) -> Result<Vec<u8>, Problem> {
        self.paths.push(path.into());
        self.refuse_pipe(path)?;
        self.read_within_limit(path).map_err(|error| Problem::new(error).in_file(path.display()))
    }

    /// Reads a text file, and records its path. The file must be UTF-8, or UTF-16 with a byte-order mark.
    pub fn read_text(&mut self, path: &Path) -> Result<Arc<SourceText>, Problem> {
        decode_text(path, &self.read_bytes(path)?)
    }

    /// Reads a text file that another file refers to at `reference`. If it can't be opened, the error points at the
    /// reference. `what` is the noun for the file in that error, such as "tileset".
    pub(crate) fn read_referenced_text(
        &mut self,
        what: &str,
        path: &Path,
        reference: &FilePosition,
    ) -> Result<Arc<SourceText>, Problem> {
        self.read_text(path).map_err(|problem| {
            // A problem that has a position is in the file's own text, so it isn't the reference that is wrong.
            if problem.place.is_some() {
                return problem;
            }
            let error = FileError::BrokenReference { what: what.into(), path: path.into(), cause: problem.cause };
            Problem::new(error).at(reference.clone())
        })
    }

    /// Reads a text file or a pipe, and records its path. Use this only for a path that the user has typed, because
    /// reading a pipe can wait for ever.
    pub(crate) fn read_text_or_pipe(&mut self, path: &Path) -> Result<Arc<SourceText>, Problem> {
        self.paths.push(path.into());
        let bytes = self.read_within_limit(path).map_err(|error| Problem::new(error).in_file(path.display()))?;
        decode_text(path, &bytes)
    }

    /// Returns a source of the same files with its own, empty list of paths. Use it to read files that the level
    /// doesn't depend on, so that they won't be watched.
    pub(crate) fn untracked(&self) -> Self {
        Self {
            skips_pixels: self.skips_pixels,
            bundle: self.bundle.clone(),
            unsaved: self.unsaved.clone(),
            cache: self.cache.clone(),
            ..Self::default()
        }
    }

    /// Returns an [`untracked`](Self::untracked) source of the same files that doesn't decode images.
    pub(crate) fn untracked_without_pixels(&self) -> Self {
        Self { skips_pixels: true, ..self.untracked() }
    }

    /// Returns whether there is a file, a folder or anything else at `path`.
    pub(crate) fn contains(&self, path: &Path) -> bool {
        self.storage().kind_of(path).is_some()
    }

    /// Returns the size in bytes of the file at `path`, or `None` if there is no ordinary file there.
    pub(crate) fn file_size(&self, path: &Path) -> Option<u64> {
        match self.storage().kind_of(path)? {
            FileKind::File { bytes } => Some(bytes),
            FileKind::Folder | FileKind::PipeOrDevice => None,
        }
    }

    /// Returns whether there is a folder at `path`.
    pub(crate) fn is_folder(&self, path: &Path) -> bool {
        self.storage().kind_of(path) == Some(FileKind::Folder)
    }

    /// Returns whether there is an ordinary file at `path`.
    pub(crate) fn has_file(&self, path: &Path) -> bool {
        self.file_size(path).is_some()
    }

    /// Fails if `path` is a pipe or a device, because reading one can wait for ever.
    pub(crate) fn refuse_pipe(&self, path: &Path) -> Result<(), Problem> {
        if self.storage().kind_of(path) == Some(FileKind::PipeOrDevice) {
            return Err(Problem::new(FileError::IsPipeOrDevice).in_file(path.display()));
        }
        Ok(())
    }

    /// Returns the storage that files are read from.
    fn storage(&self) -> &dyn Storage {
        match (&self.unsaved, &self.bundle) {
            (Some(unsaved), _) => unsaved,
            (None, Some(bundle)) => bundle,
            (None, None) => &disk::Disk,
        }
    }

    /// Reads all of a file or a pipe, unless it is larger than [`MAX_BYTES`].
    fn read_within_limit(&self, path: &Path) -> Result<Vec<u8>, FileError> {
        match self.storage().kind_of(path) {
            Some(FileKind::Folder) => return Err(FileError::IsFolder),
            Some(FileKind::File { bytes }) if bytes > MAX_BYTES => return Err(FileError::TooLarge),
            _ => {}
        }
        // The size of a pipe isn't known in advance, so the read itself is limited too.
        let mut bytes = Vec::new();
        let reader = self.storage().open(path).map_err(FileError::System)?;
        reader.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(FileError::System)?;
        if bytes.len() as u64 > MAX_BYTES {
            return Err(FileError::TooLarge);
        }
        Ok(bytes)
    }
}

/// Decodes the `bytes` of the file at `path` as UTF-8, or as UTF-16 if they have its byte-order mark.
///
/// Fails with a specific error for a file that is often mistaken for text, such as a Git LFS pointer or a PDF. Also
/// fails if the text has an unresolved Git merge conflict.
pub(super) fn decode_text(path: &Path, bytes: &[u8]) -> Result<Arc<SourceText>, Problem> {
    if let Some(format) = detect_placeholder(bytes).or_else(|| wrong_format::detect_document(bytes)) {
        return Err(Problem::new(format).in_file(path.display()));
    }
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    let source = SourceText::new(path, &text);
    if let Some(offset) = wrong_format::find_merge_conflict(&source.text) {
        return Err(Problem::new(FileError::MergeConflict).at(source.position_at(offset)));
    }
    // UTF-16 without a byte-order mark can be valid UTF-8, but it is full of zero bytes.
    let telltale = if is_malformed { char::REPLACEMENT_CHARACTER } else { '\0' };
    match source.text.find(telltale) {
        Some(offset) => Err(Problem::new(FileError::NotUnicode).at(source.position_at(offset))),
        None => Ok(source),
    }
}
