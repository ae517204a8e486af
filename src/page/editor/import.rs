//! Decides where files from the designer's computer go among those that the browser keeps, and which of them to open.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::archive;
use crate::format::{Bundle, Files, GAME_FILE, describe_companion_file, is_map_file};
use crate::rules::Detail;

pub const MAX_IMPORT_BYTES: usize = 64 << 20;
pub const MAX_IMPORT_FILES: usize = 5000;

#[derive(Debug)]
pub enum ImportError {
    TooLarge,
    DamagedArchive(String),
    NoFiles,
}

impl Detail for ImportError {}

/// Files to add to the browser's.
pub struct Import {
    pub files: Vec<(PathBuf, Vec<u8>)>,
    /// The game, the map or the level among them.
    pub to_open: Option<PathBuf>,
}

impl Import {
    /// Finds a place for `files` beside those that are `stored`. A lone zip file is unpacked.
    ///
    /// Images, tilesets and legends alone go into `open_folder`, where the open level can use them. A file that the editor can
    /// change is never replaced: if one would be, all the files go into a new folder.
    pub fn plan(mut files: Vec<(PathBuf, Vec<u8>)>, stored: &Bundle, open_folder: &Path) -> Result<Self, ImportError> {
        let mut folder_name = None;
        if let [(path, bytes)] = &files[..]
            && has_extension(path, "zip")
        {
            folder_name = path.file_stem().map(OsStr::to_owned);
            files = archive::unpack(bytes)?;
        }
        if files.len() > MAX_IMPORT_FILES
            || files.iter().map(|(_, bytes)| bytes.len()).sum::<usize>() > MAX_IMPORT_BYTES
        {
            return Err(ImportError::TooLarge);
        }
        files.retain(|(path, _)| {
            !path.iter().any(|part| part.as_encoded_bytes().starts_with(b".") || part == "__MACOSX")
        });
        let (first_path, _) = files.first().ok_or(ImportError::NoFiles)?;
        let first_stem = first_path.file_stem().map(OsStr::to_owned);
        if let Some(top) = first_path.parent().and_then(|folder| folder.iter().next()).map(OsStr::to_owned)
            && files.iter().all(|(path, _)| path.starts_with(&top))
        {
            for (path, _) in &mut files {
                *path = path.iter().skip(1).collect();
            }
            folder_name = Some(top);
        }

        let main_file = main_file_of(&files);
        let wanted_folder = match (&main_file, folder_name) {
            (None, _) => open_folder.to_owned(),
            (Some(_), Some(name)) => name.into(),
            (Some(file), None) if file.ends_with(GAME_FILE) => "game".into(),
            (Some(_), None) => PathBuf::new(),
        };
        let stored_files = Files::from_bundle(stored.clone());
        let is_safe_in = |folder: &Path| {
            files.iter().all(|(path, bytes)| {
                let target = folder.join(path);
                let is_editable = has_extension(path, "txt") || has_extension(path, "toml");
                let loses_work = is_editable && stored.get(&target).is_some_and(|old| old != bytes);
                !loses_work
                    && !stored_files.is_folder(&target)
                    && !target.ancestors().skip(1).any(|above| stored_files.has_file(above))
            })
        };
        let base_name =
            wanted_folder.file_name().or(first_stem.as_deref()).unwrap_or_default().to_string_lossy().into_owned();
        let numbered_folders = (2..).map(|number| PathBuf::from(format!("{base_name}-{number}")));
        let folder = std::iter::once(wanted_folder)
            .chain(numbered_folders)
            .find(|folder| is_safe_in(folder))
            .unwrap_or_default();
        Ok(Self {
            to_open: main_file.map(|file| folder.join(file)),
            files: files.into_iter().map(|(path, bytes)| (folder.join(path), bytes)).collect(),
        })
    }
}

/// Returns the file that best stands for all of `files`: a game, or else a map, or else a text level.
fn main_file_of(files: &[(PathBuf, Vec<u8>)]) -> Option<PathBuf> {
    let source = Files::from_bundle(Bundle::from_iter(files.to_vec()));
    let rank = |path: &Path| {
        if path.ends_with(GAME_FILE) {
            Some(0)
        } else if describe_companion_file(path, &source).is_some() {
            None
        } else if is_map_file(path) {
            Some(if has_extension(path, "json") { 2 } else { 1 })
        } else {
            has_extension(path, "txt").then_some(3)
        }
    };
    let ranked = files.iter().filter_map(|(path, _)| Some((rank(path)?, path)));
    ranked.min().map(|(_, path)| path.clone())
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|actual| actual.eq_ignore_ascii_case(extension))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn files(list: &[(&str, &str)]) -> Vec<(PathBuf, Vec<u8>)> {
        list.iter().map(|(path, text)| (path.into(), text.as_bytes().into())).collect()
    }

    /// Returns the paths that `sent` get, and then the one that is opened.
    fn places(sent: Vec<(PathBuf, Vec<u8>)>, stored: &[(&str, &str)]) -> String {
        let import = Import::plan(sent, &Bundle::from_iter(files(stored)), Path::new("open")).unwrap();
        let paths = Vec::from_iter(import.files.iter().map(|(path, _)| path.display().to_string())).join(" ");
        format!("{paths} > {}", import.to_open.unwrap_or_default().display()).replace('\\', "/")
    }

    #[test]
    fn a_file_that_the_editor_may_have_changed_is_never_replaced() {
        let level = || files(&[("cave.txt", "@.G")]);
        assert_eq!(places(level(), &[("cave.txt", "@.G")]), "cave.txt > cave.txt");
        assert_eq!(places(level(), &[("cave.txt", "@G")]), "cave-2/cave.txt > cave-2/cave.txt");
        assert_eq!(places(level(), &[("cave.txt", "@G"), ("cave-2", "a file")]), "cave-3/cave.txt > cave-3/cave.txt");
    }

    #[test]
    fn a_map_replaces_its_older_self_and_an_image_joins_the_open_level() {
        assert_eq!(places(files(&[("a.png", "new"), ("a.tmx", "<map>")]), &[("a.tmx", "old")]), "a.png a.tmx > a.tmx");
        assert_eq!(places(files(&[("hills.png", "new")]), &[]), "open/hills.png > ");
    }

    #[test]
    fn a_downloaded_game_opens_again_from_its_zip_file() {
        let game = files(&[("sky/one.txt", "@G"), ("sky/game.toml", ""), ("__MACOSX/sky/._one.txt", "")]);
        let zip = || vec![("sky (1).zip".into(), archive::pack(&game).unwrap())];
        assert_eq!(places(zip(), &[]), "sky/one.txt sky/game.toml > sky/game.toml");
        assert_eq!(places(zip(), &[("sky/one.txt", "@.G")]), "sky-2/one.txt sky-2/game.toml > sky-2/game.toml");
    }
}
