//! Where a path leads, given that folders may be links.

use std::path::{Component, Path, PathBuf};

use super::{Files, storage::tidy};

impl Files {
    /// The file that the editor's file at `from` calls `name`.
    ///
    /// Editors take `..` off the text of the path, while the system goes up from where a linked folder really is. A
    /// map may have been saved under either of its paths, so the editor's way is tried first.
    pub(crate) fn resolve_reference(&self, from: &Path, name: &str) -> PathBuf {
        let joined = from.with_file_name(name.replace('\\', "/"));
        let by_text = tidy(&joined);
        if self.contains(&by_text) {
            return by_text;
        }
        let from_shell = self.as_typed(&joined);
        [joined, from_shell].into_iter().find(|path| self.contains(path)).unwrap_or(by_text)
    }

    pub(crate) fn resolve_reference_ignoring_case(&self, from: &Path, name: &str) -> PathBuf {
        self.find_ignoring_case(&self.resolve_reference(from, name))
    }

    /// `path` as it is spelt here, if it was saved on a system that pays no heed to letter case.
    pub(crate) fn find_ignoring_case(&self, path: &Path) -> PathBuf {
        if self.contains(path) {
            return path.into();
        }
        let step = |folder: PathBuf, part: Component| match part {
            Component::Normal(name) if !self.contains(&folder.join(name)) => {
                let alike = self.storage().names_in(&folder).into_iter().filter(|it| it.eq_ignore_ascii_case(name));
                alike.min().map(|name| folder.join(name))
            }
            _ => Some(folder.join(part)),
        };
        path.components().try_fold(PathBuf::new(), step).unwrap_or_else(|| path.into())
    }

    /// The names of all that is in the folder of the file `from`, in order.
    pub(crate) fn sibling_names(&self, from: &Path) -> Vec<String> {
        let names = self.storage().names_in(&from.with_file_name("")).into_iter();
        let mut names = Vec::from_iter(names.filter_map(|name| name.into_string().ok()));
        names.sort();
        names
    }

    /// How a file at `from` that may be sent to others names `target`. The way from outside the home folder into it
    /// would hold the user's name, so that begins with `~`.
    pub(crate) fn shareable_path(&self, target: &Path, from: &Path) -> PathBuf {
        let way = self.relative_path(target, from);
        let Some(home) = self.storage().home_folder() else { return way };
        let homes = [self.canonical_path(&home), home];
        let within_home = |path: &Path| {
            let spellings = [self.as_typed(path), self.storage().in_real_folder(path)];
            spellings
                .iter()
                .find_map(|path| homes.iter().find_map(|home| path.strip_prefix(home).ok()))
                .map(PathBuf::from)
        };
        let names_home = homes.iter().any(|home| way.iter().any(|part| Some(part) == home.file_name()));
        let climbs = way.has_root() || way.starts_with("..");
        match within_home(target) {
            Some(rest) if names_home && (climbs || within_home(from).is_none()) => Path::new("~").join(rest),
            _ => way,
        }
    }

    /// The file that the one at `from` means by a [`shareable`](Self::shareable) path.
    pub(crate) fn resolve_shareable(&self, path: &Path, from: &Path) -> PathBuf {
        let beside = from.with_file_name(path);
        match (path.strip_prefix("~"), self.storage().home_folder()) {
            (Ok(rest), Some(home)) if !self.contains(&beside) => home.join(rest),
            _ => beside,
        }
    }

    /// The way to `target` from the folder of the file `from`. It keeps the links in `target` if it can.
    pub(crate) fn relative_path(&self, target: &Path, from: &Path) -> PathBuf {
        let way =
            |target: PathBuf, from: PathBuf| pathdiff::diff_paths(&target, from.with_file_name("")).unwrap_or(target);
        let real = |path: &Path| self.storage().in_real_folder(path);
        let by_text = way(self.as_typed(target), self.as_typed(from));
        if real(&from.with_file_name(&by_text)) == real(target) { by_text } else { way(real(target), real(from)) }
    }

    /// The same for every path to one file, so that it needn't be read twice.
    pub(crate) fn canonical_path(&self, path: &Path) -> PathBuf {
        self.storage().canonical(path).unwrap_or_else(|| path.into())
    }

    fn as_typed(&self, path: &Path) -> PathBuf {
        tidy(&self.storage().working_folder().join(path))
    }
}
