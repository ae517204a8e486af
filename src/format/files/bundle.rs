//! Files that are held in memory, such as those that are built into the program.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, LazyLock};

use include_dir::{Dir, File, include_dir};

use super::FileError;
use super::storage::{FileKind, Storage, collapse_parent_steps};

static ASSETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets");

/// A set of files in memory. Collect one from pairs of a path and its contents. Cloning it doesn't copy the files.
///
/// ```
/// use boxhop::format::{Bundle, Files, LevelName};
///
/// let bundle = Bundle::from_iter([("cave.txt", "@.G\n###".as_bytes()), ("cave.legend.toml", b"name = 'Cave'")]);
/// let level = LevelName::new("cave.txt").load(&boxhop::kinds::built_in(), &mut Files::from_bundle(bundle))?;
/// assert_eq!(level.spec().name, "Cave");
/// # Ok::<(), boxhop::Problem>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Bundle(Arc<BTreeMap<PathBuf, Arc<Cow<'static, [u8]>>>>);

/// Compiles the files of a folder into the program, as a [`Bundle`](crate::format::Bundle). In the folder's path,
/// `$CARGO_MANIFEST_DIR` stands for the crate's folder.
#[macro_export]
macro_rules! embed {
    ($folder:tt) => {{
        use $crate::include_dir;
        static FOLDER: include_dir::Dir = include_dir::include_dir!($folder);
        $crate::format::Bundle::embedded(&FOLDER)
    }};
}

impl Bundle {
    /// Collects the files of a folder that [`embed!`](crate::embed) has compiled into the program.
    #[doc(hidden)]
    pub fn embedded(folder: &'static Dir) -> Self {
        all_files_in(folder).into_iter().map(|file| (file.path(), file.contents())).collect()
    }

    /// Returns the files of the built-in game, which are those in the crate's `assets` folder.
    pub(crate) fn built_in() -> Self {
        static BUNDLE: LazyLock<Bundle> = LazyLock::new(|| Bundle::embedded(&ASSETS));
        BUNDLE.clone()
    }

    /// Lists each file's path and contents, sorted by path.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&Path, &[u8])> {
        self.0.iter().map(|(path, bytes)| (path.as_path(), &bytes[..]))
    }

    /// Returns the contents of the file at `path`.
    pub(crate) fn get(&self, path: &Path) -> Option<&[u8]> {
        self.0.get(&normalize(path)).map(|bytes| &bytes[..])
    }

    /// Gives the file at `path` these `contents`, or removes it if they are `None`. Clones of this bundle don't change.
    #[cfg(has_editor)]
    pub(crate) fn set(&mut self, path: &Path, contents: Option<&[u8]>) {
        let files = Arc::make_mut(&mut self.0);
        match contents {
            Some(bytes) => files.insert(normalize(path), Arc::new(bytes.to_vec().into())),
            None => files.remove(&normalize(path)),
        };
    }
}

/// Lists the files in an embedded `folder` and in all its subfolders.
fn all_files_in(folder: &'static Dir) -> Vec<&'static File<'static>> {
    folder.files().chain(folder.dirs().flat_map(all_files_in)).collect()
}

/// Returns the name and the text of each built-in text level, sorted by name.
pub fn built_in_levels() -> &'static [(&'static str, &'static str)] {
    static LEVELS: LazyLock<Vec<(&str, &str)>> = LazyLock::new(|| {
        let name_and_text = |file: &'static File| {
            let name = file.path().to_str()?.strip_prefix("levels/")?.strip_suffix(".txt")?;
            Some((name, file.contents_utf8()?))
        };
        let mut levels: Vec<_> = all_files_in(&ASSETS).into_iter().filter_map(name_and_text).collect();
        levels.sort_unstable();
        levels
    });
    &LEVELS
}

impl<P: AsRef<Path>, B: Into<Cow<'static, [u8]>>> FromIterator<(P, B)> for Bundle {
    fn from_iter<I: IntoIterator<Item = (P, B)>>(files: I) -> Self {
        Self(Arc::new(
            files.into_iter().map(|(path, bytes)| (normalize(path.as_ref()), Arc::new(bytes.into()))).collect(),
        ))
    }
}

impl Storage for Bundle {
    fn kind_of(&self, path: &Path) -> Option<FileKind> {
        let path = normalize(path);
        // The files in a folder sort straight after the folder's own path.
        let (first, bytes) = self.0.range(path.clone()..).next().filter(|(first, _)| first.starts_with(&path))?;
        Some(if *first == path { FileKind::File { bytes: bytes.len() as u64 } } else { FileKind::Folder })
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        match self.get(path) {
            Some(bytes) => Ok(Box::new(bytes)),
            None => Err(io::Error::new(io::ErrorKind::NotFound, FileError::NotFound.to_string())),
        }
    }

    fn names_in(&self, folder: &Path) -> Vec<OsString> {
        let folder = normalize(folder);
        let paths_inside = self.0.keys().filter_map(|path| path.strip_prefix(&folder).ok());
        paths_inside.filter_map(|path| path.iter().next()).map(OsString::from).collect()
    }

    fn canonical(&self, path: &Path) -> Option<PathBuf> {
        Some(normalize(path))
    }

    fn working_folder(&self) -> PathBuf {
        PathBuf::new()
    }
}

/// Removes the `.` and `..` steps from `path`. That is safe in a bundle, which has no symbolic links.
fn normalize(path: &Path) -> PathBuf {
    collapse_parent_steps(path).components().filter(|&part| part != Component::CurDir).collect()
}
