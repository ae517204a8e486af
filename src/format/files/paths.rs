//! Converts between real paths and the paths by which one file refers to another. Any folder may be a symbolic link.

use std::path::{Component, Path, PathBuf};

use super::Files;
use super::storage::collapse_parent_steps;

impl Files {
    /// Finds the file that the file at `referrer` means by the relative path `name`, such as a map's tileset.
    ///
    /// A `..` is ambiguous inside a folder that is a symbolic link. Map editors just remove the previous name from the
    /// path, while the operating system goes up from the link's target. The editors' reading is tried first. It is also
    /// what is returned if no reading leads to a file.
    pub(crate) fn resolve_reference(&self, referrer: &Path, name: &str) -> PathBuf {
        let as_system_reads_it = referrer.with_file_name(name.replace('\\', "/"));
        let as_editor_reads_it = collapse_parent_steps(&as_system_reads_it);
        if self.contains(&as_editor_reads_it) {
            return as_editor_reads_it;
        }
        if self.contains(&as_system_reads_it) {
            return as_system_reads_it;
        }
        // The link may be in the path of the working folder.
        let from_working_folder = self.absolute_keeping_links(&as_system_reads_it);
        if self.contains(&from_working_folder) { from_working_folder } else { as_editor_reads_it }
    }

    /// Finds the file that the file at `referrer` means by the relative path `name`, even if the letter case differs.
    pub(crate) fn resolve_reference_ignoring_case(&self, referrer: &Path, name: &str) -> PathBuf {
        self.find_ignoring_case(&self.resolve_reference(referrer, name))
    }

    /// Corrects the letter case of `path` to match a file that exists. Returns `path` unchanged if there is none.
    ///
    /// A path with the wrong case works on Windows and macOS, so files that were written there often contain one.
    pub(crate) fn find_ignoring_case(&self, path: &Path) -> PathBuf {
        if self.contains(path) {
            return path.into();
        }
        let mut corrected = PathBuf::new();
        for part in path.components() {
            match part {
                Component::Normal(name) if !self.contains(&corrected.join(name)) => {
                    let names = self.storage().names_in(&corrected).into_iter();
                    match names.filter(|real_name| real_name.eq_ignore_ascii_case(name)).min() {
                        Some(real_name) => corrected.push(real_name),
                        None => return path.into(),
                    }
                }
                _ => corrected.push(part),
            }
        }
        corrected
    }

    /// Lists, in sorted order, the names of everything in the folder that holds `file`.
    pub(crate) fn sibling_names(&self, file: &Path) -> Vec<String> {
        let names = self.storage().names_in(&file.with_file_name(""));
        let mut names: Vec<String> = names.into_iter().filter_map(|name| name.into_string().ok()).collect();
        names.sort();
        names
    }

    /// Returns the path by which the file `referrer`, which may be sent to other people, should refer to `target`.
    ///
    /// That is a relative path, unless it would lead into the home folder and so reveal the user's name. In that case
    /// the path begins with `~`.
    pub(crate) fn shareable_path(&self, target: &Path, referrer: &Path) -> PathBuf {
        let relative = self.relative_path(target, referrer);
        let Some(home) = self.storage().home_folder() else { return relative };
        let home_spellings = [self.canonical_path(&home), home];
        let Some(target_in_home) = self.path_within(target, &home_spellings) else { return relative };

        let has_users_name =
            relative.iter().any(|part| home_spellings.iter().any(|home| home.file_name() == Some(part)));
        // A path that only goes down from somewhere in the home folder can match the user's name only by chance.
        let only_goes_down = !relative.has_root() && !relative.starts_with("..");
        let stays_in_home = only_goes_down && self.path_within(referrer, &home_spellings).is_some();
        if has_users_name && !stays_in_home { Path::new("~").join(target_in_home) } else { relative }
    }

    /// Turns a `path` that is stored in the file `referrer` into one that can be opened. This undoes
    /// [`shareable_path`](Self::shareable_path).
    ///
    /// `path` is relative to the folder of `referrer`. A leading `~` means the home folder, unless the path exists as
    /// it is written.
    pub(crate) fn resolve_shareable(&self, path: &Path, referrer: &Path) -> PathBuf {
        let joined = referrer.with_file_name(path);
        if let Ok(path_in_home) = path.strip_prefix("~")
            && let Some(home) = self.storage().home_folder()
            && !self.contains(&joined)
        {
            return home.join(path_in_home);
        }
        // `two.txt` reads better in a message than `ghosts/../two.txt`, but is another file if `ghosts` is a link.
        let collapsed = collapse_parent_steps(&joined);
        let storage = self.storage();
        let is_same_file = storage.with_canonical_folder(&collapsed) == storage.with_canonical_folder(&joined);
        if is_same_file { collapsed } else { joined }
    }

    /// Returns the path to `target` from the folder of the file `referrer`. Symbolic links stay in the path, unless
    /// that would make it lead somewhere else.
    pub(crate) fn relative_path(&self, target: &Path, referrer: &Path) -> PathBuf {
        let difference = |target: PathBuf, referrer: PathBuf| {
            pathdiff::diff_paths(&target, referrer.with_file_name("")).unwrap_or(target)
        };
        let without_links = |path: &Path| self.storage().with_canonical_folder(path);

        let keeping_links = difference(self.absolute_keeping_links(target), self.absolute_keeping_links(referrer));
        if without_links(&referrer.with_file_name(&keeping_links)) == without_links(target) {
            return keeping_links;
        }
        difference(without_links(target), without_links(referrer))
    }

    /// Resolves the links and the `..` steps in `path`, so that all paths to one file give the same result. Returns
    /// `path` unchanged if the file doesn't exist.
    pub(crate) fn canonical_path(&self, path: &Path) -> PathBuf {
        self.storage().canonical(path).unwrap_or_else(|| path.into())
    }

    /// If `path` is inside one of the `folders`, with or without its links resolved, returns the rest of it.
    fn path_within(&self, path: &Path, folders: &[PathBuf]) -> Option<PathBuf> {
        for spelling in [self.absolute_keeping_links(path), self.storage().with_canonical_folder(path)] {
            if let Some(rest) = folders.iter().find_map(|folder| spelling.strip_prefix(folder).ok()) {
                return Some(rest.into());
            }
        }
        None
    }

    /// Makes `path` absolute without resolving any symbolic links.
    fn absolute_keeping_links(&self, path: &Path) -> PathBuf {
        collapse_parent_steps(&self.storage().working_folder().join(path))
    }
}
