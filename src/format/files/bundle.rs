//! Files in memory, such as those that are built in.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, LazyLock};

use include_dir::{Dir, File, include_dir};

use super::storage::{Found, Storage, tidy};

static ASSETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets");

/// Files in memory, collected from paths and contents. A clone shares them.
///
/// ```
/// use boxhop::format::{Bundle, Files, LevelName};
///
/// let bundle = Bundle::from_iter([("cave.txt", "@.G\n###".as_bytes()), ("cave.legend.toml", b"name = 'Cave'")]);
/// let level = LevelName::new("cave.txt").load(&boxhop::kinds::built_in(), &mut Files::of(bundle))?;
/// assert_eq!(level.spec().name, "Cave");
/// # Ok::<(), boxhop::Problem>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Bundle(Arc<BTreeMap<PathBuf, Cow<'static, [u8]>>>);

/// The files of a folder as a [`Bundle`](crate::format::Bundle) in the program. `$CARGO_MANIFEST_DIR` is the crate's folder.
#[macro_export]
macro_rules! embed {
    ($folder:tt) => {{
        use $crate::include_dir;
        static FOLDER: include_dir::Dir = include_dir::include_dir!($folder);
        $crate::format::Bundle::embedded(&FOLDER)
    }};
}

impl Bundle {
    /// For [`embed!`](crate::embed).
    #[doc(hidden)]
    pub fn embedded(folder: &'static Dir) -> Self {
        files_in(folder).into_iter().map(|file| (file.path(), file.contents())).collect()
    }

    /// The built-in game, which is `assets`.
    pub(crate) fn built_in() -> Self {
        static BUNDLE: LazyLock<Bundle> = LazyLock::new(|| Bundle::embedded(&ASSETS));
        BUNDLE.clone()
    }

    /// Each path with its contents, in order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&Path, &[u8])> {
        self.0.iter().map(|(path, bytes)| (&**path, &**bytes))
    }
}

fn files_in(folder: &'static Dir) -> Vec<&'static File<'static>> {
    folder.files().chain(folder.dirs().flat_map(files_in)).collect()
}

/// The name and text of each built-in level, in order of name.
pub fn built_in_levels() -> &'static [(&'static str, &'static str)] {
    static LEVELS: LazyLock<Vec<(&str, &str)>> = LazyLock::new(|| {
        let level = |file: &'static File| {
            Some((file.path().to_str()?.strip_prefix("levels/")?.strip_suffix(".txt")?, file.contents_utf8()?))
        };
        let mut levels = Vec::from_iter(files_in(&ASSETS).into_iter().filter_map(level));
        levels.sort_unstable();
        levels
    });
    &LEVELS
}

impl<P: AsRef<Path>, B: Into<Cow<'static, [u8]>>> FromIterator<(P, B)> for Bundle {
    fn from_iter<I: IntoIterator<Item = (P, B)>>(files: I) -> Self {
        Self(Arc::new(files.into_iter().map(|(path, bytes)| (key(path.as_ref()), bytes.into())).collect()))
    }
}

impl Storage for Bundle {
    fn find(&self, path: &Path) -> Option<Found> {
        self.0.get(&key(path)).map(|bytes| Found::File(bytes.len() as u64))
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        let bytes = self.0.get(&key(path)).ok_or_else(|| io::Error::new(io::ErrorKind::NotFound, "no such file"))?;
        Ok(Box::new(&bytes[..]))
    }

    fn names_in(&self, folder: &Path) -> Vec<OsString> {
        let folder = key(folder);
        self.0.keys().filter_map(|path| Some(path.strip_prefix(&folder).ok()?.iter().next()?.into())).collect()
    }

    fn canonical(&self, path: &Path) -> Option<PathBuf> {
        Some(key(path))
    }

    fn working_folder(&self) -> PathBuf {
        PathBuf::new()
    }
}

/// A bundle has no links, so a path's text says where it leads.
fn key(path: &Path) -> PathBuf {
    tidy(path).components().filter(|&part| part != Component::CurDir).collect()
}
